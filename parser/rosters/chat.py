"""Tell what a player says under their list from the list. Chat has numbers too: "see you thurs, about 6"."""

import re

from parser.rosters import words

_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|tues|weds|thurs?|fri|tomorrow|tonight"
# A unit's name may hold any of these with a capital: "It That Crawls", "Will of Iron".
_INNER_WORD = re.compile(
    rf"\b(?:I['’](?:ll|m|ve|d)|I(?= [a-z])|(?i:{_WEEKDAY})(?![\w'’]| [A-Z])|i|im|ill|ive|you|your|u|ya|we|me|us|it|its"
    r"|is|are|was|be|will|should|would|can|could|have|hope|think|comes?|makes|leaves|bring|bringing|thanks|cheers|sorry"
    r"|please|that|thats|next (?:game|week|time)|left over|to spare)\b"
)
_OPENING = re.compile(
    r"(?:See|Thanks|Thank|Cheers|Sorry|Please|Hi|Hello|Regards|P\.? ?S|BTW|That['’]?s|It['’]s|We['’]\w+|Let['’]s|Im|Ill"
    r"|Tel|Phone|Sent from"
    r"|(?:We|It|That|This|Should|Can|Could|Will|Hope|Let|Call|Next)(?= (?!of )[a-z]))\b(?! [A-Z]\w+ [A-Z])"
)
_HOUR_OR_DAY = re.compile(
    r"\b(?:about|around|at|by|on|from|after|before|till?|until|say|table|room) (?:[12]?\d|3[01])\W*$"
    r"|(?<![\d,.])[012]?\d:[0-5]\d\W*$|(?<![\d,.])0\d{3,4} ?\d{3}|\+\d\d \d",
    re.IGNORECASE,
)
_NAME_END = re.compile(r"[,;(\[]| [–—-] | with | w/ ")


def is_chat(text: str) -> bool:
    """Only what stands where a unit's name would is weighed, since wargear may say anything."""
    label, colon, _ = text.partition(":")
    if colon and words.TYPED_CATEGORY.fullmatch(label.strip()):
        return False
    name = _NAME_END.split(text, maxsplit=1)[0]
    return bool(_OPENING.match(name) or _INNER_WORD.search(name) or _HOUR_OR_DAY.search(text[-40:]))
