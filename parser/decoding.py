"""Bytes to text, whatever the charset label says."""

import codecs
import re
import unicodedata
from contextlib import suppress

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Labels that Python does not know, or that senders use for a larger charset.
_MEANT_BY_LABEL = {
    "iso-8859-8-i": "iso8859-8",
    "iso-8859-8-e": "iso8859-8",
    "iso-8859-6-i": "iso8859-6",
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "unicode-1-1-utf-7": "utf-7",
    "sjis": "cp932",
}
_LARGER_CODEC = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
}
# Python would run these, but they are no charsets, and punycode takes quadratic time.
_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "charmap"}
_SEVEN_BIT_CODECS = ("iso2022", "utf-7", "hz")
_SNIFFED_BYTES = 512
_MOST_ACCENTS = 30  # UAX 15, "Stream-Safe Text Format"
_SYMBOLS = re.compile(rf"(?:[^\w\0-\u02ff]|[\uff9e\uff9f]){{{_MOST_ACCENTS + 1},}}+")


def decode_text(content: bytes, label: str | None = None) -> str:
    """Decode by the byte order mark, else as UTF-8 if it is that, else by the label, else as Windows-1252.

    Never raises, and the result holds no NUL and no lone surrogate, which databases refuse.
    """
    return _decode(content, _codec_for(label)).replace("\0", "")


def without_piled_accents(text: str) -> str:
    """Normalizing a pile of combining marks takes quadratic time. A row of other symbols is left as it is."""

    def thinned(row: re.Match[str]) -> str:
        rest = row[0][_MOST_ACCENTS:]
        marks = (symbol for symbol in set(rest) if unicodedata.combining(unicodedata.normalize("NFKD", symbol)[0]))
        return row[0][:_MOST_ACCENTS] + rest.translate(dict.fromkeys(map(ord, marks)))

    return _SYMBOLS.sub(thinned, text)


def _decode(content: bytes, codec: str | None) -> str:
    for mark, marked in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return content[len(mark) :].decode(marked, "replace")
    if wide := _unmarked_utf16(content, codec):
        return content.decode(wide, "replace")
    if b"\x1b$" in content and not (codec and codec.startswith("iso2022")) and content.isascii():
        codec = "iso2022_kr" if b"\x1b$)C" in content else "iso2022_jp_ext"  # these announce themselves
    if codec and codec.startswith(_SEVEN_BIT_CODECS) and content.isascii():
        with suppress(RuntimeError):  # CPython's ISO 2022 codecs raise it on some broken escapes
            return content.decode(codec, "replace").encode("utf-8", "replace").decode()
    with suppress(UnicodeError):  # other charsets are almost never valid UTF-8 by chance
        return content.decode()
    if codec and not codec.startswith(("utf", "cp1252", *_SEVEN_BIT_CODECS)):
        return content.decode(codec, "replace")
    damaged = content.decode("utf-8", "replace")
    faults = damaged.count("\ufffd")
    intact = len(damaged) - len(damaged.encode("ascii", "ignore")) - faults
    return damaged if intact > faults else content.decode("cp1252", "replace")


def _unmarked_utf16(content: bytes, codec: str | None) -> str | None:
    start = content[:_SNIFFED_BYTES]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) * 4 > len(start) >= 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return codec if codec and codec.startswith("utf-16") and (even or odd) else None


def is_telling_label(label: str | None) -> bool:
    """False of a missing or unknown label, and of ASCII, which programs write when they do not know."""
    return _codec_for(label) is not None and "ascii" not in (label or "").lower()


def _codec_for(label: str | None) -> str | None:
    if not label:
        return None
    name = label.strip("\"' \t").lower().removeprefix("x-")
    try:
        codec = codecs.lookup(_MEANT_BY_LABEL.get(name, name)).name
        if codec in _NOT_CHARSETS:
            return None
        b"a".decode(codec, "replace")  # refuses base64, zlib and their like
    except (LookupError, ValueError):
        return None
    return _LARGER_CODEC.get(codec, codec)
