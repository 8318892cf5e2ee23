"""Words of others that have no quote around them: a digest, or a quote as it is copied from the page.

A digest is known here by its stock title and headings. `parser.orders.echoes` knows it by its words, whatever a club's
templates have made of those.
"""

import re

from parser.mail.text import Row

_TITLE = re.compile(r".{1,300}, (?:week \d+(?: so far)?|the muster|final edition|battle \d+)(?P<part> \(\d+/\d+\))?")
_HEADING = re.compile(
    r"The (?:armies|teams|(?:final )?standings|referees' log|dice, revealed)|Battles (?:fought|to come)|Battle reports"
    r"|Voices from the front|From the referees|Ground won and lost|Latest manoeuvres|How the totals were reached"
)
_PROSE = re.compile(r"Attacker:|No army has joined yet\.|It is over[.,] |No battle (?:has been|was) decided")
_LAST_LINE = re.compile(r".*to get (?:this|its) digest each week\.")
_COPIED_QUOTE = re.compile(r"Quote(?: from:? .{1,200}|:)?|.{1,60} (?:wrote|said): ?(?:↑.*|\(.{5,40}\))?", re.IGNORECASE)
_LONGEST_LINE = 400
_DECORATION = " \t#=*_•-"


def mark_pastes(rows: list[Row]) -> None:
    """A digest whose last line is there is a quote. Any other paste has no known end, and so cuts the post."""
    texts = ["" if row.margin else row.text[:_LONGEST_LINE].strip(_DECORATION) for row in rows]
    last_sign = max((n for n, text in enumerate(texts) if _HEADING.fullmatch(text) or _PROSE.match(text)), default=-1)
    headings = sum(_HEADING.fullmatch(text) is not None for text in texts)
    start = None
    for place, text in enumerate(texts):
        if start is not None:
            if _LAST_LINE.fullmatch(text):
                for row in rows[start : place + 1]:
                    row.margin = "quote"
                start = None
        elif title := _TITLE.fullmatch(text):
            start = place if title["part"] or place < last_sign else None
        elif headings > 1 and _HEADING.fullmatch(text):
            start = place
        elif _COPIED_QUOTE.fullmatch(text) and not _is_above_quote(rows, place):
            start = place
            break
    if start is not None:
        rows[start].margin = "cut"


def _is_above_quote(rows: list[Row], place: int) -> bool:
    return next((row.margin == "quote" for row in rows[place + 1 : place + 4] if row.text), False)
