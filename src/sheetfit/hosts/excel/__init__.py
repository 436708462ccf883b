"""The Excel add-in: its Python side, its VBA sources, and its build and install."""
