"""DKIM as proof of who sent a mail, and the signing of our own.

dkimpy says only that some domain signed some bytes. The rest is checked here, before any DNS look-up: that the domain
is the sender's, and that the signature covers everything that decides what the mail means.
"""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from gateway.dns_records import DnsUnavailable, TxtLookup
from parser.mail.fields import Fields, read_fields
from parser.mail.headers import addresses_in, headers_from

MAX_AGE = timedelta(days=3)
MAX_CLOCK_ERROR = timedelta(hours=24)
_MAX_SIGNATURES_TRIED = 3
_LARGE_MAIL_BYTES = 8 * 1024 * 1024  # each try hashes it all again
_MAX_HEAD_BYTES = 64 * 1024
_MAX_PIECES = 500_000  # dkimpy keeps an object for each line and word. A file that fills a mail has 350,000

# A replay is known by its Message-ID, so a mail whose Message-ID could be changed proves nothing.
# That leaves out Yahoo, as the need for a signed To leaves out Outlook.com.
_ALWAYS_SIGNED = ("from", "date", "message-id")
_SIGNED_IF_PRESENT = ("subject", "in-reply-to", "references", "content-disposition")
_FORMAT_FIELDS = ("content-type", "content-transfer-encoding")
_AT_MOST_ONCE = (*_ALWAYS_SIGNED, *_SIGNED_IF_PRESENT, *_FORMAT_FIELDS, "to", "cc")
_SIGNED_BY_US = (*_AT_MOST_ONCE, "reply-to", "mime-version", "auto-submitted", "list-id", "list-unsubscribe")

# dkimpy skips a "From " line anywhere and keeps a lone CR or a NUL, so it would check other headers than we read.
# On a long run of blanks it takes quadratic time.
_MISREAD_HEAD = re.compile(rb"\nFrom |\r(?!\n)|\0|[ \t]{200}")
_BLANKS = re.compile(rb"[ \t]{2,}")
_MARKUP = re.compile(rb"<(?:html|body|div|p|br|blockquote)[\s/>]|^content-type:", re.IGNORECASE | re.MULTILINE)
_DNS_NAME = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}", re.ASCII)


def is_signed_by_sender(
    raw: bytes, *, sender: str, is_ours: Callable[[str], bool], now: datetime, lookup: TxtLookup
) -> bool:
    """Whether the sender's domain signed this mail lately, addressed to us, with nothing of meaning changed since."""
    fields, body_start = read_fields(raw)
    if "dkim-signature" not in fields or body_start > _MAX_HEAD_BYTES or _MISREAD_HEAD.search(raw, 0, body_start):
        return False
    if not _is_unambiguous(fields, sender) or not _is_recent(fields.first("date"), now):
        return False
    if sum(map(raw.count, (b"\n", b" ", b"\t"))) > _MAX_PIECES:
        return False
    body = raw[body_start:]
    candidates = [
        (index, tags)
        for index, tags in enumerate(map(_tags, fields["dkim-signature"]))
        if _is_sound(tags, sender, now) and _covers_meaning(tags, fields, body, is_ours)
    ]
    outage = None
    for index, tags in candidates[: _MAX_SIGNATURES_TRIED if len(raw) < _LARGE_MAIL_BYTES else 1]:
        name = f"{tags['s']}._domainkey.{tags['d']}".lower()
        try:
            record = lookup(name)
        except (DnsUnavailable, TimeoutError) as error:
            outage = error
            continue
        if record and _verifies(raw, index, tags, record):
            return True
    if outage:
        raise DnsUnavailable(f"no DNS answer for the DKIM key of {sender.rpartition('@')[2]}") from outage
    return False


def sign(raw: bytes, *, domain: str, selector: str, private_key: bytes) -> bytes:
    """The mail with a signature in front. Raises `ValueError` unless the key is an RSA private key in PEM form."""
    import dkim

    # Naming a field once more than it occurs means that none can be added later (RFC 6376, 5.4.2).
    names = [*_SIGNED_BY_US, *(name for name in read_fields(raw)[0] if name in _SIGNED_BY_US)]
    try:
        signature: bytes = dkim.sign(
            raw,
            selector.encode(),
            domain.encode("idna"),
            private_key,
            canonicalize=(b"relaxed", b"relaxed"),
            include_headers=[name.encode() for name in names],
            linesep=b"\r\n" if b"\r\n" in raw else b"\n",
        )
    except (dkim.KeyFormatError, ValueError) as error:
        raise ValueError("The DKIM key is not an RSA private key in PEM form. Make one with: openssl genrsa") from error
    return signature + raw


def _tags(tag_list: str) -> dict[str, str]:
    pairs = (tag.partition("=") for tag in "".join(tag_list.split()).split(";"))
    return {name: value for name, _, value in pairs}


def _is_unambiguous(fields: Fields, sender: str) -> bool:
    """A signature covers the last of two Subjects, and a reader takes the first."""
    headers = headers_from(fields)
    is_repeated = any(len(fields.get(name, ())) > 1 for name in _AT_MOST_ONCE)
    return not is_repeated and bool(headers.message_id and sender) and headers.sender == sender.lower()


def _is_recent(date: str, now: datetime) -> bool:
    try:
        sent = parsedate_to_datetime(date)
    except (ValueError, OverflowError):
        return False
    return -MAX_CLOCK_ERROR <= now - (sent if sent.tzinfo else sent.replace(tzinfo=UTC)) <= MAX_AGE


def _is_sound(tags: dict[str, str], sender: str, now: datetime) -> bool:
    """Aligned, unexpired, not SHA-1 (RFC 8301), and over the whole body: text can be added after an `l=`."""
    signer = tags.get("d", "").lower()
    # A domain may sign for its subdomains, but a subdomain, which may be a tenant's, not for its parent.
    is_aligned = "." in signer and f".{sender.lower().rpartition('@')[2]}".endswith(f".{signer}")
    expiry = tags.get("x")
    is_live = expiry is None or (re.fullmatch(r"[0-9]{1,12}", expiry) is not None and int(expiry) >= now.timestamp())
    has_key_name = bool(_DNS_NAME.fullmatch(tags.get("s", "")) and _DNS_NAME.fullmatch(signer))
    return is_aligned and is_live and has_key_name and tags.get("a") == "rsa-sha256" and "l" not in tags


def _covers_meaning(tags: dict[str, str], fields: Fields, body: bytes, is_ours: Callable[[str], bool]) -> bool:
    signed = set(tags.get("h", "").lower().split(":"))
    if not signed.issuperset([*_ALWAYS_SIGNED, *(name for name in _SIGNED_IF_PRESENT if name in fields)]):
        return False
    recipients = addresses_in(",".join(fields.first(name) for name in ("to", "cc") if name in signed))
    return (
        any(map(is_ours, recipients))
        and ("content-type" in signed or _body_shows_type(fields, body))
        and ("content-transfer-encoding" in signed or _body_shows_encoding(fields, body))
    )


def _body_shows_type(fields: Fields, body: bytes) -> bool:
    """Gmail leaves Content-Type unsigned. Another type or boundary could turn quoted text into typed text."""
    media_type, parameters = fields.keyword("content-type"), fields.parameters("content-type")
    if media_type in ("multipart/alternative", "multipart/mixed", "multipart/related"):
        delimiter = b"--" + parameters.get("boundary", "").encode()
        return body.lstrip().startswith((delimiter + b"\r\n", delimiter + b"\n"))
    is_usual_charset = parameters.get("charset", "utf-8").lower() in ("utf-8", "us-ascii", "iso-8859-1")
    return media_type in ("", "text/plain") and is_usual_charset and not _MARKUP.search(body)


def _body_shows_encoding(fields: Fields, body: bytes) -> bool:
    """Left undecoded, quoted-printable would make the end of a long line a line of its own."""
    encoding = fields.keyword("content-transfer-encoding")
    if encoding == "quoted-printable" or fields.keyword("content-type").startswith("multipart/"):
        return True
    return encoding in ("", "7bit", "8bit") and b"=\r\n" not in body and b"=\n" not in body


def _verifies(raw: bytes, index: int, tags: dict[str, str], record: bytes) -> bool:
    import dkim

    if "y" in _tags(record.decode("ascii", "replace")).get("t", "").split(":"):
        return False  # a key that is being tested counts as none (RFC 6376, 3.6.1)
    try:
        body_start = read_fields(raw)[1]
        verifier = dkim.DKIM(raw[:body_start])
        verifier.body = raw[body_start:].replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")  # in far less memory
        if tags.get("c", "").endswith("/relaxed"):
            verifier.body = _BLANKS.sub(b" ", verifier.body)  # as dkimpy will, but in linear time
        return bool(verifier.verify(index, dnsfunc=lambda _name, timeout: record))
    except (dkim.DKIMException, ValueError, IndexError, AssertionError):
        return False
