"""Fingerprints of a text: one hash for each run of five words, so that no wrapping or punctuation changes them."""

import re
import struct
import unicodedata
from collections.abc import Iterable
from itertools import accumulate, islice
from zlib import crc32

from parser.mail.text import visible
from parser.readings import CLOSING_MARK, OPENING_MARK

RUN = 5  # words
PROSE = 1
"""The lowest bit of a fingerprint: nearly all of its words stood outside the marks of an example."""

MOST_WORDS = 40_000  # of a text; a digest has a tenth of that

_WORD = re.compile(r"[^\W_]+")
_EXAMPLE = re.compile(f"{OPENING_MARK}([^{OPENING_MARK}{CLOSING_MARK}]*){CLOSING_MARK}")
_LEAST_PROSE = RUN - 1


def words_of(text: str, most: int = MOST_WORDS) -> list[str]:
    text = text.lower() if text.isascii() else unicodedata.normalize("NFC", text).lower()
    return _WORD.findall(text) if len(text) <= most else [word[0] for word in islice(_WORD.finditer(text), most)]


def hashes_of(words: list[str]) -> list[int]:
    """One for each word that begins a run, without the prose bit."""
    runs = map(" ".join, zip(*(words[start:] for start in range(RUN)), strict=False))
    return [crc32(run.encode()) & ~PROSE for run in runs]


def fingerprints_of(text: str) -> set[int]:
    words: list[str] = []
    is_prose: list[bool] = []
    for place, piece in enumerate(_EXAMPLE.split(visible(text))):
        found = words_of(piece, MOST_WORDS - len(words))
        words += found
        is_prose += [place % 2 == 0] * len(found)
    before = list(accumulate(is_prose, initial=0))
    counts = zip(hashes_of(words), before, before[RUN:], strict=False)
    return {hashed | (stop - start >= _LEAST_PROSE) for hashed, start, stop in counts}


def packed(fingerprints: set[int]) -> bytes:
    return struct.pack(f"<{len(fingerprints)}I", *fingerprints)


def found_in(packs: Iterable[bytes], hashes: list[int]) -> set[int]:
    """The packed fingerprints that have one of these hashes."""
    wanted = {*hashes, *(hashed | PROSE for hashed in hashes)}
    return {found for pack in packs for found in wanted.intersection(struct.unpack(f"<{len(pack) // 4}I", pack))}
