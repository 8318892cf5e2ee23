"""Why a mail was not sent, and what that means for it and for the mail behind it."""

import re
from typing import Literal

from gateway.channels.mail.transports.faults import server_words
from gateway.errors import UserError

FailureKind = Literal["server", "later", "never"]

_CLOSING_OR_LOGIN_CODES = {421, 432, 454, 530, 534, 535, 538}
# The three patterns are tried in this order: "size limit" and "mailbox over quota" read like our own quota, and
# Microsoft reports our own full mailbox with the code for a recipient's.
_ABOUT_THE_SENDER = re.compile(r"sender address|sendasdenied|(quotaexceeded|outboundspam)exception", re.I)
_ABOUT_THIS_MAIL = re.compile(
    r"\b[45]\.(1\.[0-6]|2\.[1-3]|3\.4|4\.6)\b|\bsize\b|too (big|large)|mailbox (is )?full|greylist", re.I
)
_ABOUT_OUR_ACCOUNT = re.compile(
    r"\b[45]\.(4\.5|7\.[89])\b|quota|\brate\b|ratelimit|throttl|too many|limit\w* (\w+ )*(exceeded|reached)"
    r"|(exceeded|reached) .*limit|(sending|daily|hourly) limit|(?<!un)authenticat|log ?in\b"
    r"|relay\w* (access |not )?(denied|permitted|allowed)|unable to relay|client host rejected",
    re.I,
)


class SendFailure(UserError):
    """`kind` is "server" when all mail must wait, "later" when only this one must, and "never" when it cannot go."""

    def __init__(self, why: str, kind: FailureKind) -> None:
        super().__init__(why)
        self.why, self.kind = why, kind


def refusal(host: str, code: int, reply: bytes) -> SendFailure:
    """Judge a reply to RCPT or DATA. Providers report a spent quota with the same 5xx codes as an unknown user."""
    words = server_words(reply)
    return SendFailure(f"{host} answered: {code} {words}", _kind(code, re.sub(r"\S+@\S+", "", words)))


def _kind(code: int, words: str) -> FailureKind:
    if code in _CLOSING_OR_LOGIN_CODES or not 400 <= code < 600 or _ABOUT_THE_SENDER.search(words):
        return "server"
    if _ABOUT_OUR_ACCOUNT.search(words) and not _ABOUT_THIS_MAIL.search(words):
        return "server"
    return "later" if code < 500 else "never"
