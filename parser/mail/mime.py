"""The tree of MIME parts. Parts are found by offset and limits checked on the way, so nothing is decoded in vain."""

import binascii
import re
from collections.abc import Iterator

from msgspec import Struct

from parser.decoding import decode_text, is_telling_label
from parser.mail.fields import MAX_HEAD_BYTES, Fields, charset_of_words, decode_base64, read_fields, text_parameter
from parser.mail.model import MailLimits, Unreadable
from parser.mail.text import one_line

_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset ?= ?[\"']?([\w-]{1,40})", re.IGNORECASE)
_META_WITHIN = 4096
_MOST_FALSE_DELIMITERS = 20_000


class Part(Struct):
    fields: Fields
    media_type: str
    parameters: dict[str, str]
    body: memoryview
    mail_charset: str
    """What the mail's own headers name, for a part that names none."""
    children: list["Part"] = []

    def walk(self) -> Iterator["Part"]:
        """This part and all within it. An attached message is one part: we never look inside."""
        yield self
        for child in self.children:
            yield from child.walk()

    def file_name(self) -> str:
        """The attachment's name without any folder, or an empty string."""
        disposition = self.fields.parameters("content-disposition")
        name = text_parameter(disposition, "filename") or text_parameter(self.parameters, "name")
        return one_line(name.replace("\\", "/").rpartition("/")[2]) if name else ""

    def content(self) -> bytes:
        encoding = self.fields.keyword("content-transfer-encoding")
        if encoding == "base64":
            return decode_base64(bytes(self.body))
        if encoding == "quoted-printable":
            return binascii.a2b_qp(self.body)
        return bytes(self.body)

    def decoded(self, content: bytes) -> str:
        """All or some of its content, as text."""
        label = self.parameters.get("charset")
        if not is_telling_label(label):
            meta = _META_CHARSET.search(content, 0, _META_WITHIN) if self.media_type == "text/html" else None
            label = meta[1].decode() if meta else self.mail_charset
        return decode_text(content, label)


class PartReader:
    """Reads one mail's parts, and raises `Unreadable` as soon as a limit is passed."""

    def __init__(self, raw: bytes, limits: MailLimits) -> None:
        self._raw = raw
        self._limits = limits
        self._count = self._head_bytes = self._false_delimiters = 0
        self._charset = ""

    def read(self, fields: Fields, body_start: int) -> Part:
        if len(self._raw) > self._limits.mail_bytes or body_start >= MAX_HEAD_BYTES:
            raise Unreadable("too_large")
        in_words = charset_of_words(fields.first("subject") + fields.first("from"))
        self._charset = in_words or fields.parameters("content-type").get("charset", "")
        return self._part(fields, body_start, len(self._raw), depth=0, default_type="text/plain")

    def _part(self, fields: Fields, start: int, end: int, depth: int, default_type: str) -> Part:
        media_type = fields.keyword("content-type")
        body = memoryview(self._raw)[start:end]
        known_type = media_type if "/" in media_type else default_type
        part = Part(fields, known_type, fields.parameters("content-type"), body, self._charset)
        if not media_type.startswith("multipart/"):
            return part
        if depth >= self._limits.mime_depth:
            raise Unreadable("too_deep")
        child_type = "message/rfc822" if media_type == "multipart/digest" else "text/plain"
        for child_start, child_end in self._spans(part.parameters.get("boundary", ""), start, end):
            self._count += 1
            if self._count > self._limits.mime_parts:
                raise Unreadable("too_many_parts")
            child_fields, body_start = read_fields(self._raw, child_start, child_end)
            self._head_bytes += body_start - child_start
            if self._head_bytes > MAX_HEAD_BYTES:
                raise Unreadable("too_large")
            part.children.append(self._part(child_fields, body_start, child_end, depth + 1, child_type))
        return part

    def _spans(self, boundary: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Where each child lies. A missing closing delimiter is forgiven."""
        raw, delimiter = self._raw, b"\n--" + boundary.encode()
        opened = None
        position = max(start - 1, 0)
        while boundary and (found := raw.find(delimiter, position, end)) >= 0:
            position = raw.find(b"\n", found + 1, end)
            position = end if position < 0 else position
            rest = raw[found + len(delimiter) : position].strip()
            if rest not in (b"", b"--"):
                self._false_delimiters += 1
                if self._false_delimiters > _MOST_FALSE_DELIMITERS:
                    raise Unreadable("broken")
                continue
            if opened is not None:
                yield opened, max(opened, found - (raw[found - 1] == ord("\r")))
            if rest:
                return
            opened = min(position + 1, end)
        if opened is not None:
            yield opened, end
