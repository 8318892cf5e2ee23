"""Which addresses a bounce says have failed for good."""

import re

from parser.decoding import decode_text
from parser.mail.fields import Fields
from parser.mail.headers import addresses_in

# The report comes first; the rest is our own mail. The cuts also bound the time of flufl.bounce's expressions.
_REPORT_BYTES = 64 * 1024
_LINE_BYTES = 300
_DELAY = re.compile(r"delay|warning", re.IGNORECASE)


def failed_addresses(raw: bytes, fields: Fields) -> list[str]:
    named = [] if _DELAY.search(fields.first("subject")) else fields.get("x-failed-recipients", [])
    return sorted(set(addresses_in(",".join(named or _reported_failures(raw)))))


def _reported_failures(raw: bytes) -> list[str]:
    from email import message_from_bytes

    from flufl.bounce import all_failures

    report = b"\n".join(line[:_LINE_BYTES] for line in raw[:_REPORT_BYTES].splitlines())
    try:
        message = message_from_bytes(report)
        if "From" not in message:
            message["From"] = "MAILER-DAEMON"
        _, permanent = all_failures(message)
    except Exception:  # its detectors raise all sorts on odd mail, which is a bounce all the same
        return []
    return [decode_text(address) if isinstance(address, bytes) else address for address in permanent if address]
