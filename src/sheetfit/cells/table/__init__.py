"""Strips of cells to a Frame: the header, the values, and the rows that aren't data."""
