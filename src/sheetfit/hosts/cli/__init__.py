"""The sheetfit command."""
