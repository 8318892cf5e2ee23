"""The HTML part of our mail: its words, and keeping it free of runnable lines as `disarm` does the plain part."""

import re
from functools import lru_cache
from html import unescape

from parser.english.sentences import read_line
from parser.mail.model import HIDDEN_MARK
from parser.readings import CLOSING_MARK, OPENING_MARK
from templates.escaping import printable

_LINE_EDGE = re.compile(r"(</?(?:blockquote|body|br|div|h[1-6r]|li|p|pre|table|title|tr|[ou]l)\b[^>]*>)")
_TAG = re.compile(r"(<[^>]*>)")
_SPACES = re.compile(r"[ \t\r\n]+")
_UNSEEN = re.compile(r"<(head|style)\b.*?</\1>", re.DOTALL)
_CELL_EDGE = re.compile(r"</t[dh]>")


def words_shown(html: str) -> str:
    """Of a page of our own, which needs none of the care that `parser.mail.markup` takes."""
    lines = _LINE_EDGE.split(_CELL_EDGE.sub(" ", _UNSEEN.sub("", html)))[::2]
    return unescape(_TAG.sub("", " ".join(lines)))


@lru_cache(maxsize=1)  # a digest is the same for every reader
def disarm_html(html: str) -> str:
    pieces = _LINE_EDGE.split(printable(html).replace(HIDDEN_MARK, ""))
    pieces[::2] = map(_disarm_line, pieces[::2])
    return "".join(pieces)


@lru_cache(maxsize=512)  # most of a page is the same in every mail
def _disarm_line(line: str) -> str:
    pieces = _TAG.split(line)
    texts = [_SPACES.sub(" ", text) for text in pieces[::2]]
    filled = [place for place, text in enumerate(texts) if text.strip()]
    if not filled:
        return line
    if not isinstance(read_line(unescape("".join(texts)).strip()), str):
        texts[filled[0]] = OPENING_MARK + texts[filled[0]].lstrip()
        texts[filled[-1]] = texts[filled[-1]].rstrip() + CLOSING_MARK
    pieces[::2] = texts
    return "".join(pieces)
