"""Mails within the default limits, each made to cost as much as it can in one part of the reader."""

import base64
import io
import zipfile
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import format_datetime

MB = 1024 * 1024
FULL = 24 * MB
WIDE = "\N{DRAGON}".encode()  # one of these makes Python keep four bytes for each character of the text
UNIT = b'<selection name="Mob" type="unit"><costs><cost name="pts" value="5"/></costs></selection>'


def filled(piece: bytes, size: int = FULL) -> bytes:
    return piece * (size // len(piece))


def numbered(form: bytes, size: int = FULL) -> bytes:
    return b"".join(form.replace(b"#", b"%d" % number) for number in range(size // (len(form) + 6 * form.count(b"#"))))


def part(body: bytes, kind: str = "text/plain", fields: str = "") -> bytes:
    return f"Content-Type: {kind}; charset=utf-8\r\n{fields}\r\n".encode() + body


def html(body: bytes) -> bytes:
    return part(body, "text/html")


def file(content: bytes, name: str) -> bytes:
    fields = f"Content-Disposition: attachment; filename={name}\r\nContent-Transfer-Encoding: base64\r\n"
    return part(base64.encodebytes(content), "application/octet-stream", fields)


def mixed(*parts: bytes, edge: str = "edge") -> bytes:
    body = b"".join(b"--%b\r\n%b\r\n" % (edge.encode(), one) for one in parts)
    return part(body + f"--{edge}--\r\n".encode(), f"multipart/mixed; boundary={edge}")


def nested(inner: bytes) -> bytes:
    for depth in range(19):
        inner = mixed(inner, edge="e" * (depth + 1))
    return inner


def zipped(content: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("list.ros", content)
    return packed.getvalue()


def roster(inside: bytes) -> bytes:
    return b"<roster><forces><force><selections>%b</selections></force></forces></roster>" % inside


def lists(count: int, content: bytes, name: str = "list.rosz") -> bytes:
    """Each ends differently, since equal files are read only once."""
    files = [file(content + b" " * number, name) for number in range(count)]
    return mixed(part(b"create force Spear\r\nend\r\n" * count), *files)


def signed(body: bytes) -> bytes:
    """The signature is wrong, which shows only once the body has been hashed."""
    tags = "v=1; a=rsa-sha256; c=relaxed/relaxed; d=players.example; s=one; bh=AAAA; b=AAAA"
    signature = f"DKIM-Signature: {tags}; h=from:to:date:subject:message-id:content-type\r\n"
    return f"{signature * 3}Date: {format_datetime(datetime.now(UTC))}\r\n".encode() + body


SHAPES: dict[str, Callable[[], bytes]] = {
    "40 zipped lists": lambda: lists(40, zipped(roster(UNIT + filled(b"<a>" + b"x" * 500 + b"</a>", 19 * MB)))),
    "40 zipped texts": lambda: lists(40, zipped(filled(b"x", 19 * MB))),
    "12 XML lists": lambda: lists(12, roster(UNIT + b"<selection/>" * 110_000), "list.ros"),
    "deep JSON list": lambda: lists(
        9, zipped(b'{"forces":[' + b'{"selections":[' * 60 + b"{}," * 95_000 + b"{}" + b"]}" * 61)
    ),
    "text lists": lambda: lists(50, zipped(b"Total: 5\n" + numbered(b"Troops: 10 Mob #, axe (2), 60 pts\n", 380_000))),
    "wide text lists": lambda: lists(50, zipped(b"Total: 5\n" + numbered(b"Mob # 60, " * 90 + b"\n", 1_000_000))),
    "pasted lists": lambda: part(numbered(b"create force F#\r\nMob #, 60\r\nend\r\n")),
    "one large file": lambda: mixed(part(b"create force Spear\r\nend"), file(filled(b"%PDF", 17 * MB), "a.pdf")),
    "campaign file": lambda: mixed(part(b"create campaign"), file(numbered(b"[a#]\n", 17 * MB), "a.toml")),
    "one HTML tag": lambda: html(b"<a " + filled(b"a=b ", 3 * MB) + b">"),
    "one endless HTML tag": lambda: html(WIDE + b"<a " + filled(b"=")),
    "HTML tags": lambda: html(numbered(b'<div class="a#" style="b:#">x')),
    "HTML attributes": lambda: html(filled(b"<a " + b"a " * 500 + b">")),
    "HTML references": lambda: html(WIDE + filled(b"&a")),
    "HTML spaces": lambda: html(WIDE + filled(b"ab\t")),
    "style sheet": lambda: html(b"<style>" + filled(b"a{b}")),
    "base64 padding": lambda: part(filled(b"QQ=", 23 * MB), fields="Content-Transfer-Encoding: base64\r\n"),
    "base64 padding, file": lambda: part(filled(b"QQ="), "application/zip", "Content-Transfer-Encoding: base64\r\n"),
    "near delimiters": lambda: nested(part(filled(b"\n--" + b"e" * 20))),
    "headers of parts": lambda: mixed(*[part(b"", fields=numbered(b"a#:\r\n", 120_000).decode())] * 199),
    "parameters": lambda: mixed(*[part(b"", "text/plain" + numbered(b";name*#=a", 120_000).decode())] * 199),
    "addresses": lambda: b"Cc: " + filled(b"(a)a@b,", 250_000) + b"\r\n" + part(b"status"),
    "bounce": lambda: b"X-Failed-Recipients: p1@players.example\r\n" + part(filled(b"fp" + b"a" * 30 + b"\n")),
    "empty lines": lambda: part(filled(b"\n")),
    "one line": lambda: part(WIDE + filled(b"ab ")),
    "invisible marks": lambda: part(WIDE + filled("ab\u200b".encode())),
    "combining marks": lambda: part(b"a" + filled("\u0301\u0316".encode())),
    "keys": lambda: part(numbered(b"fp" + b"a" * 20 + b" #\r\n")),
    "attributions": lambda: part(numbered(b"On 4 Jan 2027 at 09:15, a#@b.example said\r\n> x\r\n")),
    "header blocks": lambda: part(filled(b"From: a\r\n")),
    "orders": lambda: part(numbered(b"as A: on 3 May: move Force # to Node 2\r\n")),
    "misspelt orders": lambda: part(numbered(b"please mvoe Force # to Node 2, thanks\r\n")),
    "wrapped orders": lambda: part(numbered(b"dispute # " + b"so " * 21 + b"so\r\n" + (b"so " * 24 + b"#\r\n") * 9)),
    "sentences": lambda: part(numbered(b"Force 0 should march on Node # and I think that Army 1 won #\r\n")),
    "one sentence": lambda: part(filled(b"move Force 0 to Node 1 and then I won and ", 2 * MB)),
    "a letter": lambda: part(numbered(b"Army 1 beat me on Friday, so move Force 0 to Node #, or not? ", 18_000)),
    "numbers": lambda: part(b"I " + b"1 " * 10_000),
    "words in a column": lambda: part(b"I " + b"a\r\n" * 10_000),
    "a letter of slips": lambda: part(numbered(b"Armi# Forse# mvoe# Nodee# ", 18_000)),
    "sentences and lists": lambda: mixed(
        part(b"create force Spear\r\nend\r\nI think I will move Force 0 to Node 1 or Node 5"),
        file(roster(UNIT + b"<selection/>" * 190_000), "a.ros"),
    ),
    "a little of everything": lambda: mixed(
        part(
            b"create force A\r\nend\r\ncreate force B\r\nend\r\n"
            + numbered(b"On 4 Jan 2027 at 09:15, a#@b.example said\r\n> x\r\n", MB)
        ),
        file(roster(UNIT + b"<selection/>" * 190_000), "a.ros"),
        file(b"Total: 5\n" + numbered(b"Troops: 10 Mob #, axe (2), 60 pts\n", 380_000), "b.csv"),
        file(filled(b"%PDF", 14 * MB), "c.pdf"),
    ),
    "story": lambda: part(b"story Long\r\n" + filled(b"We marched. " * 80 + b"\r\n", 3 * MB) + b"end\r\n"),
    "messages": lambda: part((b"say to all\r\n" + filled(b"We marched.\r\n", 1900) + b"end\r\n") * 200),
    "digests": lambda: part(b"digest\r\n" * 200),
    "rules": lambda: part(b"rules\r\nhelp\r\n" * 100),
    "attached texts": lambda: mixed(*[file(WIDE + numbered(b"I won #\n", 90_000), "a.txt")] * 190),
    "signed blanks": lambda: signed(part(filled(b"a \t"))),
    "signed lines": lambda: signed(part(filled(b"ab\n"))),
    "signed file": lambda: signed(mixed(part(b"I won"), file(filled(b"%PDF", 17 * MB), "a.pdf"))),
}
