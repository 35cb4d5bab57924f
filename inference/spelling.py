"""Tell whether two prompts are the same text."""


def letters(text: str) -> str:
    """What is left without case, spacing and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))
