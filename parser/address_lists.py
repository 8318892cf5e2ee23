"""Mail addresses as people paste them: from a mail's To line, a spreadsheet, a chat or a list of their own."""

import re
from typing import NamedTuple

_ADDRESS = re.compile(r"[a-z0-9_][a-z0-9_.+'=#-]*@[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z][a-z0-9-]+")
_BETWEEN = re.compile(r"""[\s,;:<>()\[\]"“”«»|/]+""")
_INVISIBLE = str.maketrans("’＠", "'@", "\u200b\u200e\u200f\u202a\u202c\ufeff")


class AddressList(NamedTuple):
    addresses: list[str]  # in small letters, each once
    unread: list[str]  # each word that is nearly an address, and each line that has none


def read_addresses(text: str) -> AddressList:
    addresses: list[str] = []
    unread: list[str] = []
    for line in filter(None, map(str.strip, text.translate(_INVISIBLE).splitlines())):
        words = [word.strip("'‘.!?*•-") for word in _BETWEEN.split(line) if "@" in word]
        addresses += [word.lower() for word in words if _is_address(word)]
        wrong = [word for word in words if not _is_address(word)]
        is_split = any(word.startswith("@") or word.endswith("@") for word in wrong)
        unread += [line] if is_split or not words else wrong
    return AddressList(list(dict.fromkeys(addresses)), list(dict.fromkeys(unread)))


def _is_address(word: str) -> bool:
    return len(word) <= 254 and ".." not in word and _ADDRESS.fullmatch(word.lower()) is not None
