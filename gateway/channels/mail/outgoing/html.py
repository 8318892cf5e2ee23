"""Keeping the HTML part of our mail free of runnable lines, as `disarm` does for the plain part."""

import re
from functools import lru_cache
from html import unescape
from itertools import accumulate

from parser.english.sentences import read_line
from parser.orders.disarming import places_to_mark, with_hidden_marks
from parser.readings import CLOSING_MARK, OPENING_MARK
from templates.escaping import printable

_LINE_EDGE = re.compile(r"(</?(?:blockquote|body|br|div|h[1-6r]|li|p|pre|table|title|tr|[ou]l)\b[^>]*>)")
_TAG = re.compile(r"(<[^>]*>)")
_SPACES = re.compile(r"[ \t\r\n]+")


@lru_cache(maxsize=1)  # a digest is the same for every reader
def disarm_html(html: str) -> str:
    pieces = _LINE_EDGE.split(printable(html))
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
    places, starts = places_to_mark("".join(texts)), accumulate(map(len, texts), initial=0)
    pieces[::2] = [
        with_hidden_marks(text, [place - start for place in places if 0 < place - start <= len(text)])
        for text, start in zip(texts, starts, strict=False)
    ]
    return "".join(pieces)
