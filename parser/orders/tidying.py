"""What people put around an order, and the words that show it is not one."""

import re
import unicodedata

BULLET = r"(?:[-*•·◦▪‣–—+]+|\(?\d{1,3}[.)]|\(?[a-z]\))"
LEAD_IN = r"(?:please|pls|kindly|ok|okay|yes|yep|and|then|also)"

_COURTESY = (
    r"(?:(?:good|great|nice|fun|close) (?:game|luck|match|battle|fight|one)|well (?:played|fought|done)|gg|wp|ta|thx"
    r"|cheers|congrats|congratulations|sorry|(?:many )?thanks?|thank you|please|pls)"
)
_FRONT = re.compile(rf"(?:{BULLET} ?)?(?:{LEAD_IN}[,.!]? )*", re.IGNORECASE)
_COURTESY_BEHIND = re.compile(
    rf"(?:(?:[,.!;]| [-–—]) ?{_COURTESY}(?: [^\W\d]+){{0,4}}| (?:please|pls|thanks|thank you|cheers))[.!]*$",
    re.IGNORECASE,
)
_SMILEY_BEHIND = re.compile(r" (?:[:;]-?[)(DP]|[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200d ]{1,20})$")
_BOLD = re.compile(r"\*([^*]+)\*")

CONDITION = re.compile(
    r" (?:if|unless|provided|assuming|as long as|when|once) \S|, ?(?i:if|unless|but)\b| (?:IF|UNLESS) "
)
"""Lower case only, but for shouting, so that a name such as "Castle If Only" is none."""

HEDGE = re.compile(r"(?i)\?|n['’]t\b|\b(?:if|unless|but|not|no|never|except|only|when|once|after|maybe|wait|kidding)\b")
NEGATION = re.compile(r"(?i)(?:i |we |please )?(?:do not|don['’]?t|won['’]t|will not|can['’]?t|cannot|never|not) (.+)")
SENTENCE_BREAK = re.compile(r"[,.!;] ?| [-–—] ")


def tidy(line: str) -> str:
    """The line with single spaces, and without a bullet, a lead-in, or the stars that stand for bold."""
    text = " ".join(unicodedata.normalize("NFC", line).split())
    if bold := _BOLD.fullmatch(text):
        text = bold[1]
    front = _FRONT.match(text)
    verb, space, rest = text[front.end() if front else 0 :].partition(" ")
    return (verb if verb.isascii() else _without_accents(verb)) + space + rest


def _without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))


def without_courtesy(text: str) -> str:
    for _ in range(3):
        text = _COURTESY_BEHIND.sub("", _SMILEY_BEHIND.sub("", text))
    return text
