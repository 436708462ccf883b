"""Rows that summarise other rows."""
