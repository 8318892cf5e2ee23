"""Read a raw mail: whether a person wrote it, and which of its lines they typed."""

from msgspec.structs import replace

from parser.mail import machines
from parser.mail.bounces import failed_addresses
from parser.mail.contents import read_contents
from parser.mail.fields import Fields, read_fields, with_line_feeds
from parser.mail.headers import headers_from
from parser.mail.mime import Part, PartReader
from parser.mail.model import Headers, Hint, Line, Mail, MailLimits, PictureFile, Unreadable
from parser.mail.quote_tags import with_tagged_quotes
from parser.mail.roles import classify
from parser.mail.signatures import mark_signature
from parser.mail.text import plain_rows
from parser.mail.vocabulary import FORWARD_PREFIX

_DEFAULT_LIMITS = MailLimits()


def read_mail(raw: bytes, limits: MailLimits = _DEFAULT_LIMITS, *, envelope_sender: str | None = None) -> Mail:
    """Never raises. `envelope_sender` is empty for the null sender, and None when it is not known.

    A machine's mail is automatic even when it is unreadable too, so that it is never answered.
    """
    raw = with_line_feeds(raw)
    fields, body_start = read_fields(raw)
    headers = headers_from(fields)
    signs = list(machines.signs_in_headers(fields, headers, envelope_sender))
    if any(sign.is_sure for sign in signs):
        mail = Mail(headers, "automatic", signs[0].reason)
    else:
        mail = _read_parts(raw, limits, fields, body_start, headers)
    if signs and mail.kind != "automatic":
        hint = Hint(any(sign.is_in_subject for sign in signs), unreadable=mail.reason)
        mail = replace(mail, kind="automatic", reason=signs[0].reason, hint=hint)
    if mail.reason == "bounce":
        mail.bounced = failed_addresses(raw, fields)
    return mail


def _read_parts(raw: bytes, limits: MailLimits, fields: Fields, body_start: int, headers: Headers) -> Mail:
    try:
        if not fields:
            raise Unreadable("broken")
        root = PartReader(raw, limits).read(fields, body_start)
        reason = machines.reason_in_parts(root, headers)
        return Mail(headers, "automatic", reason) if reason else _read_body(root, headers, limits)
    except Unreadable as refusal:
        return Mail(headers, "unreadable", refusal.reason)
    except RecursionError:  # the depth limit was set above Python's own
        return Mail(headers, "unreadable", "too_deep")


def _read_body(root: Part, headers: Headers, limits: MailLimits) -> Mail:
    contents = read_contents(root, limits.text_bytes, is_reply=headers.is_reply)
    is_forward = FORWARD_PREFIX.match(headers.subject) is not None
    rows = with_tagged_quotes(contents.rows)
    lines = classify(rows, is_reply=headers.is_reply, is_forward=is_forward)
    mark_signature(lines, rows, headers.sender_name)
    if reason := machines.reason_in_lines(lines):
        return Mail(headers, "automatic", reason)
    attached_lines = [line for text in contents.attached_texts for line in _attached_lines(text)]
    return Mail(
        headers,
        "human",
        lines=lines,
        attached_lines=attached_lines,
        attachments=contents.attachments,
        pictures=[_placed(picture, lines) for picture in contents.pictures()],
        is_cut_short=contents.budget.is_overrun,
    )


def _placed(picture: PictureFile, lines: list[Line]) -> PictureFile:
    """Where no element marks a quote or a signature, the line above the picture tells."""
    above = next((line.role for line in reversed(lines[: picture.row]) if line.text), "typed")
    if picture.place != "inline" or above in ("typed", "quoted"):
        return picture
    return replace(picture, place="signature" if above == "signature" else "quote")


def _attached_lines(text: str) -> list[Line]:
    rows = plain_rows(text)
    for row in rows:
        row.wrapped = False  # no client wraps a file
    return classify(with_tagged_quotes(rows))
