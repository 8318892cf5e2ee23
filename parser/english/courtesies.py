"""What people put around an order."""

import re
import unicodedata

from parser.mail.vocabulary import SIGN_OFF

# Word draws its bullets with the letters of a symbol font, and a text part has only the letters.
_WORD_BULLET = r"(?-i:[§oØüv¨](?= )|[\uf020-\uf0ff])"
BULLET = (
    r"(?:[-*•·◦▪▫‣⁃●○■□◆❖►▶➢➤✓–—+→➡✅✔☑👉👍\ufe0f]{1,8}|\(?\d{1,3}[.)]|\(?[a-z]\)|[a-h]\.(?= )"
    rf"|{_WORD_BULLET})"
)

_COURTESY = (
    r"(?:(?:good|great|nice|fun|close) (?:game|luck|match|battle|fight|one)|well (?:played|fought|done)|gg|wp|ta|thx"
    r"|cheers|congrats|congratulations|sorry|(?:many )?thanks?|thank you|please|pls)"
)
_LEAD_IN = (
    r"(?:(?:please|pls|kindly|ok|okay|yes|yeah|yep|sure|and|then|also)[,.!]?"
    rf"|(?:hi|hello|hey|{_COURTESY})(?: [^\W\d]{{1,15}})?[,.!]|as (?:promised|requested|agreed|discussed|usual)[,:])"
)
_BARE_NUMBER = r"\d{1,2}(?::| [-–—])? "
FRONT = rf"(?:[*_]{{1,2}}(?![*_]? ))?(?:{BULLET} ?|{_BARE_NUMBER})?[*_]{{0,2}}(?:{_LEAD_IN} ){{0,4}}"
"""All that may stand before an order's first word."""

_FRONT = re.compile(FRONT, re.IGNORECASE)
_EMPHASIS = re.compile(rf"(?:{BULLET} )?(\*\*?|__?)([^*_ ][^*]*?)\1([.!?]*)")
_COURTESY_BEHIND = re.compile(
    rf"(?:(?:[,.!;]| [-–—]) ?{_COURTESY}(?: [^\W\d]+){{0,4}}| (?:please|pls|thanks|thank you|cheers|gg|good game))"
    r"[.!]*$",
    re.IGNORECASE,
)
_SMILEY_BEHIND = re.compile(r" [:;]-?[)(DP]$")
# All but ❌ ❎ ❓ ❔ 👎 🚫 🤔, which may take the order back.
_EMOJI_BEHIND = re.compile(r"(?:(?![❌❎❓❔👎🚫🤔])[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200d ]){1,20}$")
_FIRST_WORD = re.compile(r"(?i:write-up)\b|[\w'’]*")
_PLEASANTRY = re.compile(
    r"(?!(?:please|pls|sorry) )"  # "please ignore" is no pleasantry
    rf"(?:hi|hello|hey|dear|(?:good )?(?:morning|afternoon|evening)|{_COURTESY})(?: [^\W\d]{{1,15}})?\W*",
    re.IGNORECASE,
)
_ABBREVIATION = re.compile(
    r"(?:\b[^\W\d_]\.[^\W\d_]|\S (?i:inc|ltd|co|corp|plc|bros|jn?r|sn?r|esq|st|etc|al|regt?|div|bn|btn|coy|sqn|dept))$"
)
_TAIL = 120  # of a line, where courtesies are looked for


def tidy(line: str) -> str:
    """The line with single spaces, and without a bullet, a lead-in, or the marks that stand for bold."""
    text = " ".join(unicodedata.normalize("NFC", line).split())
    if emphasis := _EMPHASIS.fullmatch(text):
        text = emphasis[2] + emphasis[3]
    front = _FRONT.match(text)
    verb, space, rest = text[front.end() if front else 0 :].partition(" ")
    return _without_accents(verb) + space + rest


def is_pleasantry(line: str, own_name: str) -> bool:
    """A greeting, a sign-off or its writer's name, which nobody expects to be acted on."""
    text = line.strip()
    is_name = set(text.casefold().strip("-–—~. ").split()) <= set(own_name.casefold().split())
    return is_name or bool(_PLEASANTRY.fullmatch(text) or SIGN_OFF.fullmatch(text))


def first_word(text: str) -> str:
    """As the grammar spells it."""
    word = _FIRST_WORD.match(text)
    return _without_accents(word[0]).lower().replace("’", "'") if word else ""


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))


def without_courtesy(text: str) -> str:
    head, tail = text[:-_TAIL], text[-_TAIL:]
    for _ in range(3):
        tail = _SMILEY_BEHIND.sub("", tail if tail.isascii() else _EMOJI_BEHIND.sub("", tail))
        tail, found = _COURTESY_BEHIND.subn("", tail)
        if not found:
            break
    return head + tail


def without_courtesy_after_name(text: str) -> str:
    """A name that is being made up keeps its emoji, and its capitals: "Yes Please" is one, "Spear, please" is not."""
    plain = without_courtesy(text)
    tail = text[len(plain) :]
    is_name = not re.search(r"[a-zA-Z:;]", tail) or (re.match(r",? ", tail) and tail.istitle() and not text.istitle())
    return without_sentence_end(text if is_name else plain)


def without_sentence_end(text: str) -> str:
    """A full stop ends the sentence, unless it is a name's own: "Acme Inc.", "S.P.Q.R.", "And Then..."."""
    text = text.rstrip(":;, ")
    bare = text.rstrip(".:;, ")
    if text.endswith("..."):
        return f"{bare}..."
    return f"{bare}." if text != bare and _ABBREVIATION.search(bare[-_TAIL:]) else bare
