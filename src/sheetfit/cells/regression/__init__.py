"""The arguments of the regression functions."""
