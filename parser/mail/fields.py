"""Header fields as they stand in a mail or a MIME part. The standard parser is slow, and raises on malformed ones."""

import binascii
import re
from contextlib import suppress
from itertools import islice
from urllib.parse import unquote_to_bytes

from parser.decoding import decode_text

MAX_HEAD_BYTES = 256 * 1024

_SPARE_PADS = 100
_BYTES_TO_A_PAD = 60
_PADDING = re.compile(rb"=+")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_OPENING_BLANK_LINE = re.compile(rb"\r?\n")
_FIRST_LINE = re.compile(rb"[!-9;-~]+:|From ")
_STRAY_LINE = re.compile(rb"\n(?![ \t]|[!-9;-~]+:)")
_FOLD = re.compile(r"\n(?=[ \t])")
_PARAMETER = re.compile(r'[;\s]([\w*-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"?|([^;\s]*))')
_ENCODED_WORD = re.compile(r"=\?([^?\s]{1,40})\?([bq])\?([^?]*)\?=", re.IGNORECASE)
_NOT_BASE64 = bytes(byte for byte in range(256) if not re.match(rb"[A-Za-z0-9+/=]", bytes([byte])))


class Fields(dict[str, list[str]]):
    """Every value of each field, unfolded, by its lower-case name."""

    def first(self, name: str) -> str:
        return self[name][0] if name in self else ""

    def keyword(self, name: str) -> str:
        """The value without its parameters or comment, in lower case."""
        words = self.first(name).partition(";")[0].split(maxsplit=1)
        return words[0].lower() if words else ""

    def parameters(self, name: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for key, quoted, bare in _PARAMETER.findall(self.first(name)):
            found.setdefault(key.lower(), quoted.replace('\\"', '"') or bare)
        return found


def with_line_feeds(raw: bytes) -> bytes:
    """Mend a mail that was saved with a byte order mark, or with the classic Mac's line ends."""
    raw = raw.removeprefix(b"\xef\xbb\xbf")
    return raw if b"\n" in raw else raw.replace(b"\r", b"\n")


def read_fields(raw: bytes, start: int = 0, end: int | None = None) -> tuple[Fields, int]:
    """The fields of the mail or part between two offsets, and the offset of its body."""
    end = len(raw) if end is None else end
    fields = Fields()
    if not _FIRST_LINE.match(raw, start, end):
        blank = _OPENING_BLANK_LINE.match(raw, start, end)
        return fields, blank.end() if blank else start
    limit = min(end, start + MAX_HEAD_BYTES)
    if gap := _BLANK_LINE.search(raw, start, limit) or _STRAY_LINE.search(raw, start, limit):
        head, body_start = raw[start : gap.start()], gap.end()
    else:
        head, body_start = raw[start:limit], limit
    for line in _FOLD.sub("", decode_text(head).replace("\r", "")).split("\n"):
        name, _, value = line.partition(":")
        fields.setdefault(name.lower(), []).append(value.strip())
    return fields, body_start


def decode_base64(encoded: bytes) -> bytes:
    """Decode what can be decoded, whatever is wrong with the padding. Some programs pad every line, but none more."""
    clean, decoded, start = encoded.translate(None, _NOT_BASE64), bytearray(), 0
    with suppress(binascii.Error):  # a sound file needs none of the copies below
        return binascii.a2b_base64(clean, strict_mode=True)
    for padding in islice(_PADDING.finditer(clean), _SPARE_PADS + len(encoded) // _BYTES_TO_A_PAD):
        decoded += _unpadded(clean[start : padding.start()])
        start = padding.end()
    decoded += _unpadded(clean[start:].replace(b"=", b""))
    return bytes(decoded)


def _unpadded(run: bytes) -> bytes:
    return binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==")


def decode_words(value: str) -> str:
    """Decode RFC 2047 words. Neighbours are decoded together, since clients split characters between them."""
    if "=?" not in value:
        return value
    pieces: list[str] = []
    pending, charset, position = bytearray(), "", 0
    for word in _ENCODED_WORD.finditer(value):
        between, position = value[position : word.start()], word.end()
        is_gap = bool(charset) and not between.strip()
        if not is_gap or word[1] != charset:
            pieces += [decode_text(bytes(pending), charset), "" if is_gap else between]
            pending, charset = bytearray(), word[1]
        encoded = word[3].encode()
        pending += decode_base64(encoded) if word[2] in "bB" else binascii.a2b_qp(encoded, header=True)
    return "".join([*pieces, decode_text(bytes(pending), charset), value[position:]])


def charset_of_words(value: str) -> str:
    found = _ENCODED_WORD.search(value)
    return found[1] if found else ""


def text_parameter(parameters: dict[str, str], name: str) -> str:
    """A parameter that may be in sections and percent-encoded (RFC 2231), or in encoded words."""
    sections = [key for key in parameters if key.startswith(name + "*")]
    if not sections:
        return decode_words(parameters.get(name, ""))
    sections.sort(key=lambda key: key.rstrip("*").rpartition("*")[2].zfill(4))
    value = "".join(parameters[key] for key in sections)
    if sections[0].endswith("*") and value.count("'") >= 2:
        charset, _, encoded = value.split("'", 2)
        return decode_text(unquote_to_bytes(encoded), charset)
    return decode_words(value)
