"""The arguments of a forecast."""
