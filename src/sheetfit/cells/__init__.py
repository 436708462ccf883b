"""Grids of cells to named arrays: headers, gaps, options and refusals."""
