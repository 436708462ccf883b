"""The parts of the page that change, as HTML."""
