"""What reading a mail gives."""

from typing import Literal

from msgspec import Struct

# The first token of all our mail. Found as a substring, since clients glue text to it.
SENTINEL = "~Fieldpost~"

# Mail from the first release has it behind each word at which a re-wrapped line could begin an order.
HIDDEN_MARK = "\N{COMBINING GRAPHEME JOINER}"

# "below" is unprefixed text after an attribution, a header block or a forward: probably quoted, so never run.
Role = Literal["typed", "quoted", "attribution", "signature", "below"]


class MailLimits(Struct, frozen=True):
    mail_bytes: int = 25 * 1024 * 1024
    mime_depth: int = 20
    mime_parts: int = 200
    text_bytes: int = 2 * 1024 * 1024  # of all its text and HTML parts together


class Line(Struct, frozen=True, gc=False):
    text: str
    role: Role
    wrapped: bool = False
    """The line before is so long and unfinished that a client's hard wrap may have made this one."""


class Attachment(Struct, frozen=True):
    name: str
    content: bytes


class PictureFile(Struct, frozen=True):
    name: str
    content: bytes
    place: Literal["attached", "inline", "signature", "quote"]
    row: int = 0  # of the body, that it stands at


class Headers(Struct):
    sender: str
    """The bare, lower-case From address; empty if it is missing or malformed, or if there are several."""
    subject: str
    message_id: str
    in_reply_to: str
    references: list[str]
    recipients: list[str]
    is_reply: bool
    """A reply or a forward, whose subject someone else wrote."""
    sender_name: str = ""
    """The display name in From, first name first; empty if there is only an address. Anyone can forge it."""
    date: str = ""
    addressed: list[str] = []
    """Those of the recipients who are in To or Cc, and so were sent the mail."""


class Hint(Struct, frozen=True):
    """A sign of a machine that people give too, such as a list header or "Out of office" in the Subject."""

    is_in_subject: bool
    unreadable: str = ""
    """Why the mail cannot be read, should it prove to be a person's."""


class Mail(Struct):
    headers: Headers
    kind: Literal["human", "automatic", "unreadable"]
    reason: str = ""
    lines: list[Line] = []
    attached_lines: list[Line] = []
    attachments: list[Attachment] = []
    pictures: list[PictureFile] = []
    bounced: list[str] = []
    """The addresses that failed permanently."""
    is_cut_short: bool = False
    """It has more lines than are read."""
    hint: Hint | None = None
    """With a hint and no sure sign, the lines are read, and the mail is automatic until `weigh_hint` finds otherwise.

    The hint stays when it does.
    """


class Unreadable(Exception):
    """The mail cannot be read, for the reason that `Mail.reason` will give."""

    def __init__(
        self, reason: Literal["encrypted", "opaque", "winmail", "too_large", "too_deep", "too_many_parts", "broken"]
    ) -> None:
        super().__init__(reason)
        self.reason = reason
