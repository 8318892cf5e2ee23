"""Packing text as a 7-bit mail. It is written by hand, since `email` would take longer than its order."""

import base64
import binascii
import re
from email.header import Header

from gateway.channels.mail.outgoing.text import MailText
from gateway.messages import Attachment
from templates.escaping import one_line


def pack(headers: dict[str, str], text: MailText, attachments: list[Attachment]) -> bytes:
    """The headers' values must be ASCII, as `encoded` and `mailbox` make them."""
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value) + "MIME-Version: 1.0\r\n"
    versions = [_text("plain", text.plain)]
    if text.html is not None:
        pictures = [_file(attachment) for attachment in attachments if attachment.inline]
        versions.append(_together("related", [_text("html", text.html), *pictures]))
    files = [_file(attachment) for attachment in attachments if text.html is None or not attachment.inline]
    return head.encode() + _together("mixed", [_together("alternative", versions), *files])


def encoded(text: str) -> str:
    """Text for a header, which stays one header and is not mistaken for an encoded word."""
    line = one_line(text)[:200]
    return line if line.isascii() and "=?" not in line else Header(line, "utf-8").encode(linesep="\r\n")


def mailbox(name: str, address: str) -> str:
    words = encoded(name)
    shown = words if words.startswith("=?") else '"' + re.sub(r'["\\]', r"\\\g<0>", words) + '"'
    return f"{shown} <{address}>"


def _text(subtype: str, text: str) -> bytes:
    head = f'Content-Type: text/{subtype}; charset="utf-8"\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n'
    return head.encode() + binascii.b2a_qp(text.encode(errors="replace")).replace(b"\n", b"\r\n")


def _file(attachment: Attachment) -> bytes:
    """Its name is our own making, and so needs no encoding."""
    name, charset = attachment.name, '; charset="utf-8"' if attachment.media_type.startswith("text/") else ""
    head = (
        f'Content-Type: {attachment.media_type}{charset}; name="{name}"\r\n'
        f'Content-Disposition: {"inline" if attachment.inline else "attachment"}; filename="{name}"\r\n'
        + (f"Content-ID: <{name}>\r\n" if attachment.inline else "")
        + "Content-Transfer-Encoding: base64\r\n\r\n"
    )
    return head.encode() + base64.encodebytes(attachment.content).replace(b"\n", b"\r\n")


def _together(subtype: str, parts: list[bytes]) -> bytes:
    if len(parts) == 1:
        return parts[0]
    boundary = f"=_{subtype}"  # neither encoding can write "=_"
    root = '; type="text/html"' if subtype == "related" else ""  # RFC 2387
    head = f'Content-Type: multipart/{subtype}; boundary="{boundary}"{root}\r\n'
    return f"\r\n--{boundary}\r\n".encode().join([head.encode(), *parts]) + f"\r\n--{boundary}--\r\n".encode()
