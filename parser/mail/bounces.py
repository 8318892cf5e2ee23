"""Which addresses a bounce says have failed for good."""

import re

from parser.decoding import decode_text
from parser.mail.fields import Fields
from parser.mail.headers import addresses_in

# The report comes first; the rest is our own mail. The cuts also bound the time of flufl.bounce's expressions.
_REPORT_BYTES = 64 * 1024
_REPORT_LINES = 500
_LINE_BYTES = 300
# RFC 3464 fields, for the reports whose MIME is too broken for flufl.bounce.
_FAILED_RECIPIENT = re.compile(
    r"^Final-Recipient: *rfc822; *(\S+)\n(?:.+\n)?Action: *failed", re.IGNORECASE | re.MULTILINE
)
_DELAY = re.compile(r"delay|warning", re.IGNORECASE)


def failed_addresses(raw: bytes, fields: Fields) -> list[str]:
    named = [] if _DELAY.search(fields.first("subject")) else fields.get("x-failed-recipients", [])
    report = b"\n".join(line[:_LINE_BYTES] for line in raw[:_REPORT_BYTES].splitlines()[:_REPORT_LINES])
    found = named or _detected_failures(report) or _FAILED_RECIPIENT.findall(decode_text(report))
    return sorted(set(addresses_in(",".join(found))))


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
