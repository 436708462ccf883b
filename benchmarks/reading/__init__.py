"""How often the rules that read a table fire on sound data, and how much they catch."""
