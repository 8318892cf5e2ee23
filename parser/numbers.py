"""Numbers as people write them: 2000, 2,000, 2.000 and 2 000 are one number."""

import re

NUMBER = r"(?:\d{1,3}(?:[,.' ]\d{3}){1,2}(?!\d)|\d{1,9})"


def read_number(text: str) -> int:
    """The value of text that matched `NUMBER`, with or without a word such as "pts" around it."""
    return int(re.sub(r"\D", "", text))
