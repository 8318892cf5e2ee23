"""The part of a message that may be the story of a battle (C54)."""

from itertools import dropwhile

from parser.orders.model import Script
from parser.understanding.model import Understanding

_FEWEST_WORDS = 20  # fewer are a remark
_LONGEST_COURTESY = 3  # words, as in a greeting or a signature


def write_up_in(script: Script, understanding: Understanding) -> str:
    """Whole lines, since a story is full of clauses that read as results, and it is spoilt without them."""
    words = understanding.words
    if words is None or words.audience == "sender":
        return ""
    if words.audience != "nobody in particular" and not (understanding.choices or script.statements):
        return ""  # beside a result, a story may well mention a referee or a day of the week
    in_orders = {place for one in script.statements if one.action and one.span for place in range(*one.span)}
    lines = [line.text.strip() for place, line in enumerate(script.source.lines) if place not in in_orders]
    for _ in ("top", "bottom"):
        lines = list(dropwhile(lambda line: len(line.split()) <= _LONGEST_COURTESY, lines))[::-1]
    text = "\n".join(lines)
    return text if len(text.split()) >= _FEWEST_WORDS else ""
