"""The programs through which users reach the formulas and reports."""
