"""Why a mail was not sent: whose fault that is, and what it means for the mail and for those behind it."""

import re
from typing import Literal

from gateway.channels.mail.transports.faults import advice_on, server_words
from gateway.errors import UserError

FailureKind = Literal["server", "later", "never"]
Cause = Literal["connection", "account", "mail", "full_mailbox", "address", "unknown"]
"""Only `full_mailbox` and `address` are the recipient's. All but `connection` are read from a server's words."""

_CLOSING_OR_LOGIN_CODES = {421, 432, 454, 530, 534, 535, 538}
_ADDRESS_OR_LINK = re.compile(r"\S+@\S+|https?://\S+")
# The first that fits decides: "size limit" and "mailbox over quota" read like our own quota, Microsoft reports our own
# full mailbox with the code for a recipient's, and GMX says "mailbox unavailable" when it blocks a sender.
_PATTERNS: tuple[tuple[Cause, str], ...] = (
    (
        "account",
        r"\b[45]\.1\.[78]\b|sender('s)? (address|domain|verif|(was )?rejected|unknown)|sendasdenied|\bMAIL[ _]FROM\b"
        r"|(quotaexceeded|outboundspam)exception|helo command|reverse dns|\b(rdns|ptr)\b",
    ),
    ("unknown", r"gr[ae]ylist"),
    (
        "full_mailbox",
        r"\b[45]\.2\.2\b|(mail ?box|inbox|mail ?folder|maildir|recipient|disk)\b.{0,40}\b(full|quota|storage)"
        r"|over ?quota|mailbox (size|exceed)|out of storage|storage quota",
    ),
    ("mail", r"\b5\.(2\.3|3\.4|4\.6)\b|message size|size limit|too (big|large)|too many hops"),
    (
        "account",
        r"\b[45]\.(4\.5|7\.[89])\b|\b5\.7\.\d|quota|\brate\b|ratelimit|throttl|too many|\blimit|(?<!un)authenticat"
        r"|log ?in\b|relay\w* (access |not )?(denied|permitted|allowed)|unable to relay|client host rejected|spam"
        r"|policy|\bblocked|(black|block) ?list|reputation|message rejected|not authori[sz]ed|\b(spf|dkim|dmarc)\b",
    ),
    (
        "address",
        r"\b5\.(1\.([1236]|10)|2\.1|4\.4)\b|no such (\w+ )?(user|mailbox|recipient|address|account|domain)"
        r"|(unknown|invalid|unroute?able|non-?existent) (\w+ )?(user|mailbox|recipient|address|account|domain)"
        r"|(user|mailbox|recipient|address|account|domain|host)\b.{0,30}"
        r"(unknown|not (be )?found|n't be found|n(o|')t exist|disabled|inactive|no longer)"
        r"|\bis unknown|mailbox (is )?unavailable|n(o|')t have an? .{0,30}account",
    ),
)


class SendFailure(UserError):
    """`kind` is "server" when all mail must wait, "later" when only this one must, and "never" when it cannot go."""

    def __init__(self, why: str, kind: FailureKind, cause: Cause = "connection") -> None:
        super().__init__(why)
        self.why, self.kind, self.cause = why, kind, cause


def refusal(host: str, code: int, reply: bytes) -> SendFailure:
    """Judge a reply to RCPT or DATA. Providers report a spent quota with the same 5xx codes as an unknown user."""
    words = server_words(reply)
    why = "\n".join(filter(None, [f"{host} answered: {code} {words}", advice_on(words)]))
    cause = "account" if code in _CLOSING_OR_LOGIN_CODES or not 400 <= code < 600 else cause_in(words)
    if cause == "account":
        return SendFailure(why, "server", cause)
    if cause in ("address", "mail"):  # a relay whose DNS is down knows no address at all, and says so with a 4xx
        return SendFailure(why, "never", cause) if code >= 500 else SendFailure(why, "later", "unknown")
    return SendFailure(why, "later", cause)


def cause_in(words: str) -> Cause:
    """Of a server's reply, or of the explanation in a bounce."""
    plain = " ".join(_ADDRESS_OR_LINK.sub("", words).split())
    return next((cause for cause, pattern in _PATTERNS if re.search(pattern, plain, re.IGNORECASE)), "unknown")
