"""Smileys and mentions, which people on a forum put around an order without meaning to change it."""

import re
from collections.abc import Collection, Mapping

from parser.english.courtesies import tidy

_SMILEY = re.compile(
    r"(?<!\S)(?:(?::(?:[a-z][\w+-]{0,40}|[+-]1|100|\?|!):(?:t\d:)?)++|(?:>|:|[OC](?=:-))?[:;]['-]?(?:\)++|[(DPpOoXx|*\[?/\\])"
    r"|8-?\)|\^-\^|O0|o_O|<3)(?!\S) ?|(?<=[a-z.!])[:;]-?\)$"
)
# As ❌ and 🤔 do, these may take an order back.
_DOUBTFUL = re.compile(r":(?:-?[?/\\]|\?:|x:|-1:|thumbs_?down|thinking|question|confused|no_entry|cross_mark)")
_MENTION_BY_ID = r"<@[!&]?\d{1,20}>"
_GREETING = r"(?:(?:hi|hello|hey|dear|ok|thanks),? )?"


def without_smileys(text: str) -> str:
    def replacement(smiley: re.Match[str]) -> str:
        if smiley[0].startswith("8)") and has_bracket:
            return smiley[0]
        return "🤔 " if _DOUBTFUL.match(smiley[0]) else ""

    has_bracket = "(" in text
    return _SMILEY.sub(replacement, text).rstrip()


_BEFORE_A_MEMBER = r"(?:invite:?|(?:add|remove) (?:referee|address)|unlink|replace .{1,80} with) "
_TAKES_A_MEMBER = re.compile(rf"(?i){_BEFORE_A_MEMBER}\S")
_PROFILE = re.compile(r"(?i)https?://[^\s\"]{1,300}(?:[?;&]u=\d+|/u/[^\s\"/]+|/users/\d+)[^\s\"]{0,100}")


def is_member_meant(address: str, words_before: str) -> bool:
    """Whether a link stands for a member, as in an invitation, so that its address counts and not its label (C62)."""
    return bool(_PROFILE.fullmatch(address) and re.search(rf"(?i)\b{_BEFORE_A_MEMBER}", words_before))


class Mentions:
    def __init__(self, our_names: Collection[str], others: Mapping[str, str]) -> None:
        us = _any_of(our_names)
        self._us = re.compile(rf"(?<![\w/.-])(?<!\w@){us}(?![\w@-]|\.\w)", re.IGNORECASE)
        # A back end gives the others by name, so a mention that is still an id is of us.
        mention = rf"(?:@{us}(?![\w-])|{_MENTION_BY_ID})"
        self._address = re.compile(
            rf"^\s*+{_GREETING}(?:{mention}|{us}(?= ?[,:]| [-–—] ))[ ,:;.!–—-]*+|(?:, ?| ){mention}(?=[.!?]*+$)",
            re.IGNORECASE,
        )
        self._others = {name.casefold(): meant for name, meant in others.items()}
        self._other = re.compile(rf"(?<=[\s(])@({_any_of(others)}(?!\w)|\w++)", re.IGNORECASE)

    def has_us(self, text: str) -> bool:
        return self._us.search(text) is not None

    def resolved(self, text: str) -> str:
        """One that opens a line stays, so that "@Bob resign" is said to Bob, and is no order.

        So does one that stands for an address (C62).
        """
        text = self._address.sub("", text)
        if text.lstrip(" •*-").startswith("@") or _TAKES_A_MEMBER.match(tidy(text)):
            return text
        return self._other.sub(lambda found: self._others.get(found[1].casefold(), found[1]), text)


def _any_of(names: Collection[str]) -> str:
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"
