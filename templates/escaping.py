"""Keep what people wrote literal, in each medium. Text that needs no escaping comes back as it was."""

import re
import string
from collections.abc import Callable

WORD_JOINER = "\u2060"

# Controls, direction marks and overrides, lone surrogates, and the zero-width space that SMF 2.1 shows as "�".
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
# The punctuation of ordinary prose, in places where no engine reads it as a tag, list, link or smiley.
_HARMLESS = r"""
    [,%] | (?<=[^\W_])'(?=[^\W_]) | (?<=[^\W\d_])[.:;?](?=\ |$) | (?<=[^\W_])!(?=\ ) | (?<=\d):(?=\ |\d\d(?![\d:]))
    | (?<![^\w\ ])[-+](?=[^\W_]) | (?<=\w\ )-(?=\ ) | (?<=\d)/(?=\d) | (?<=[\ :,])\d+\.(?=\ |$)
    | (?<=[a-vx-z])\.(?=png$) | (?<=\d)\.(?=jpg$)
    | (?<!\S)\((?!(?i:[cnpry]|tm)\))(?:[^\W_]|[\ ,+])*[^\W_8]\)
"""
_PUNCTUATION = re.compile(rf"(?P<harmless>{_HARMLESS})|[{re.escape(string.punctuation)}]", re.VERBOSE)


def one_line(text: str) -> str:
    """Collapse white space, and drop control characters and whatever could turn neighbouring text around."""
    return " ".join(printable(text).split())


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def escape_smf(text: str) -> str:
    return _wrap_if_needed(text, "nobbc")


def escape_xenforo(text: str) -> str:
    return _wrap_if_needed(text, "PLAIN")


def escape_phpbb(text: str) -> str:
    """An empty tag breaks up whatever could begin a tag, a smiley or a link."""
    return re.sub(r"\[|(?!(?<=[a-vx-z])\.png$|(?<=\d)\.jpg$)[:;@.(/](?! |$)|8(?=-)", r"\g<0>[i][/i]", one_line(text))


def escape_mybb(text: str) -> str:
    return _replace_punctuation(one_line(text), entity)


def escape_markdown(text: str) -> str:
    return _replace_punctuation(_without_mentions(text), entity)


def escape_discord(text: str) -> str:
    return _replace_punctuation(_without_mentions(text), lambda mark: "\\" + mark)


def escape_fence(text: str) -> str:
    """For the inside of Discord's code fence, where a backtick cannot be escaped and so becomes its look-alike."""
    return _without_mentions(text).replace("`", "ˋ")


def entity(character: str) -> str:
    return f"&#{ord(character)};"


def _without_mentions(text: str) -> str:
    return one_line(text).replace("@", "@" + WORD_JOINER)


def _replace_punctuation(line: str, replace: Callable[[str], str]) -> str:
    return _PUNCTUATION.sub(lambda match: match["harmless"] or replace(match[0]), line)


def _wrap_if_needed(text: str, tag: str) -> str:
    line = one_line(text)
    # "O0" is one of SMF's smileys.
    if "O0" not in line and all(match["harmless"] for match in _PUNCTUATION.finditer(line)):
        return line
    # Reopen the wrapper in the middle of its own closing tag, and of an entity, which SMF 2.0 would decode.
    inside = re.sub(rf"\[(?=/{tag})|&(?=#)", rf"\g<0>[/{tag}][{tag}]", line, flags=re.IGNORECASE)
    return f"[{tag}]{inside}[/{tag}]"
