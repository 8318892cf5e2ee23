"""Which addresses a bounce says have failed for good, and why."""

import logging
import re

from parser.decoding import decode_text
from parser.mail.fields import Fields
from parser.mail.headers import addresses_in
from parser.mail.model import SENTINEL

# It logs a traceback for each of its detectors that an odd header trips, and anyone can send one.
logging.getLogger("flufl.bounce").setLevel(logging.CRITICAL)

# The report comes first; the rest is our own mail. The cuts also bound the time of flufl.bounce's expressions.
_REPORT_BYTES = 64 * 1024
_REPORT_LINES = 500
_LINE_BYTES = 300
# RFC 3464 fields, for the reports whose MIME is too broken for flufl.bounce.
_FAILED_RECIPIENT = re.compile(
    r"^Final-Recipient: *rfc822; *(\S+)\n(?:.+\n)?Action: *failed", re.IGNORECASE | re.MULTILINE
)
_FIELDS_BYTES = 512 * 1024  # Microsoft puts them behind a long page of HTML
_REASON_FIELD = re.compile(r"^(?:Status|Diagnostic-Code):(.*(?:\n[ \t].*)*)", re.IGNORECASE | re.MULTILINE)
_RETURNED_MAIL = re.compile(
    r"^[>| ]*(?:Received|Return-Path|DKIM-Signature|From|Message-ID):|" + SENTINEL, re.IGNORECASE | re.MULTILINE
)
_LONGEST_EXPLANATION = 2000
_DELAY = re.compile(r"delay|warning", re.IGNORECASE)


def failed_addresses(raw: bytes, fields: Fields) -> list[str]:
    named = [] if _DELAY.search(fields.first("subject")) else fields.get("x-failed-recipients", [])
    report = b"\n".join(line[:_LINE_BYTES] for line in raw[:_REPORT_BYTES].splitlines()[:_REPORT_LINES])
    found = named or _detected_failures(report) or _FAILED_RECIPIENT.findall(_opening(raw))
    return sorted(set(addresses_in(",".join(found))))


def explanations(raw: bytes, address: str) -> list[str]:
    """The RFC 3464 fields for this address, then the words for people. Never the text of the mail that came back."""
    groups = [
        group
        for group in _opening(raw).split("\n\n")
        if "final-recipient:" in (low := group.lower()) and address in low
    ]
    fields = " ".join(_REASON_FIELD.findall(groups[0])) if groups else ""
    words = _RETURNED_MAIL.split(_first_text(raw), maxsplit=1)[0]
    return [text for found in (fields, words) if (text := " ".join(found[:_LONGEST_EXPLANATION].split()))]


def _opening(raw: bytes) -> str:
    return decode_text(b"\n".join(line[:_LINE_BYTES] for line in raw[:_FIELDS_BYTES].splitlines()))


def _first_text(raw: bytes) -> str:
    from email import message_from_bytes

    try:
        parts = message_from_bytes(raw[:_REPORT_BYTES]).walk()
        content = next(part for part in parts if not part.is_multipart()).get_payload(decode=True)
    except Exception:  # nested too deeply, or with no part at all
        return ""
    return decode_text(content).replace("\r\n", "\n") if isinstance(content, bytes) else ""


def _detected_failures(report: bytes) -> list[str]:
    from email import message_from_bytes

    from flufl.bounce import all_failures

    try:
        message = message_from_bytes(report)
        if "From" not in message:
            message["From"] = "MAILER-DAEMON"
        _, permanent = all_failures(message)
    except Exception:  # its detectors raise all sorts on odd mail, which is a bounce all the same
        return []
    return [decode_text(address) if isinstance(address, bytes) else address for address in permanent if address]
