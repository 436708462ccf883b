"""The arguments of a lift test: its regions, and its span of time."""
