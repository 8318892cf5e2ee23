"""What attributions have in every language: an address, a date and a time of day."""

import re

from parser.mail.text import Row, is_quote

ADDRESS = re.compile(r"[\w+=-]@[\w-]+\.\w")
BRACKETED_ADDRESS = re.compile(r"[<(\[] ?[^\s<>()\[\]@]{1,120}@[^\s<>()\[\]]{1,80} ?[>)\]]")
TIME = re.compile(r"(?<![\d.,])\d\d?(?:[:：.h]| h |[時时시] ?)\d\d(?!\d|\.\d{4})|\d\d?[:.]\d\d:\d\d")
DATE = re.compile(
    r"(?<!\d)(?:19[789]|20[0-9]|25[5-9])\d(?!\d| ?(?i:pts|point))"  # Thai years are in the 2500s
    r"|(?<!\d)\d\d?(?:[/.-]|\. )(?:\d\d?|[^\W\d]{3,4}\.?)(?:[/.-]|\. )\d\d|\d ?[月월] ?\d|\d \w{3,5}\.? \d\d\b"
)

# Only this much of a line is searched, which keeps a very long line cheap.
_SEARCHED = 400
_SHORTEST_WRAP = 60


def has_moment(text: str) -> bool:
    return bool(TIME.search(text) and DATE.search(text))


def unquoted_text(rows: list[Row], index: int) -> str:
    """The start of a row's text; empty for a quote, and past the last row."""
    return rows[index].text[:_SEARCHED].strip() if index < len(rows) and not is_quote(rows, index) else ""


def is_broken_off(line: str, following: str) -> bool:
    """Whether a client may have wrapped between these two lines."""
    is_full = len(line) + 1 + len(following.partition(" ")[0]) > _SHORTEST_WRAP
    return is_full or line.endswith("<") or following.startswith("<")
