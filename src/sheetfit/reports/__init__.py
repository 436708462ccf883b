"""Report sheets with native charts. They hold values and built-in formulas only."""
