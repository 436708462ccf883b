"""Users' text, made safe to print."""


def printable(text: str) -> str:
    """One line with no control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
