"""Who a mail is from and to, and what it answers."""

import re

from parser.mail.fields import Fields, decode_words, read_fields, with_line_feeds
from parser.mail.model import Headers
from parser.mail.text import one_line
from parser.mail.vocabulary import FORWARD_PREFIX, REPLY_PREFIX

_MAX_ADDRESS_LENGTH = 254  # RFC 5321
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"?|\((?:[^()\\]|\\.|\([^()]*\))*\)?')
_BRACKETED = re.compile(r"<([^<>]*)>")
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(?:\.[\w-]+)*")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_LONGEST_NAME = 80
_NAME_AND_ADDRESS = re.compile(r"(.*)<[^<>]*>[^<>]*|[^\s()]+ ?\((.*)\)")
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\S*@\S*")
_RELAY = re.compile(r" (?:via|über) .*")
_NAME_SUFFIX = re.compile(r"[JS]n?r\.?|[A-Z.]{2,5}|Ph\.?D\.?|[BM]Sc|Esq\.?|Ltd\.?|Inc\.?")


def read_headers(raw: bytes) -> Headers:
    """Cheap, and never raises: the body is not looked at."""
    return headers_from(read_fields(with_line_feeds(raw))[0])


def headers_from(fields: Fields) -> Headers:
    subject = one_line(decode_words(fields.first("subject")))
    in_reply_to = _first_id(fields.first("in-reply-to"))
    references = _MESSAGE_ID.findall(fields.first("references"))
    addressed = _addresses_of(fields, "to", "cc")
    sender = _sender(fields.get("from", []))
    return Headers(
        sender=sender,
        subject=subject,
        message_id=_first_id(fields.first("message-id")),
        in_reply_to=in_reply_to,
        references=references,
        recipients=list(dict.fromkeys(addressed + _addresses_of(fields, "delivered-to", "x-original-to"))),
        is_reply=bool(in_reply_to or references or REPLY_PREFIX.match(subject) or FORWARD_PREFIX.match(subject)),
        sender_name=_display_name(fields.first("from")) if sender else "",
        date=fields.first("date")[:100],
        addressed=addressed,
    )


def _addresses_of(fields: Fields, *names: str) -> list[str]:
    values = [value for name in names for value in fields.get(name, ())]
    return list(dict.fromkeys(addresses_in(",".join(values)))) if values else []


def addresses_in(value: str) -> list[str]:
    """The well-formed addresses of an address list, bare and in lower case. A display name is never one."""
    return [address for address in _mailboxes(value) if _is_address(address)]


def _mailboxes(value: str) -> list[str]:
    found: list[str] = []
    for entry in _QUOTED_OR_COMMENT.sub(" ", value).lower().replace(";", ",").split(","):
        found += _BRACKETED.findall(entry) or [entry.rpartition(":")[2]]
    return [mailbox.strip() for mailbox in found if "@" in mailbox]


def _is_address(text: str) -> bool:
    return len(text) <= _MAX_ADDRESS_LENGTH and _ADDRESS.fullmatch(text) is not None


def _sender(values: list[str]) -> str:
    mailboxes = _mailboxes(values[0]) if len(values) == 1 else []
    return mailboxes[0] if len(mailboxes) == 1 and _is_address(mailboxes[0]) else ""


def _display_name(value: str) -> str:
    """Of `Ann Reed <a@x>`, `"Reed, Ann (Sales)" <a@x>`, `'Ann Reed' via Club <list@x>` and `a@x (Ann Reed)`."""
    found = _NAME_AND_ADDRESS.fullmatch(value[:1000])
    name = one_line(decode_words(found[1] or found[2] or "")) if found else ""
    name = _REMARK.sub("", re.sub(r'[\\"“”«»<>]', "", name))
    parts = [part.strip("'‘’ ") for part in _RELAY.sub("", name).split(",")]
    if len(parts) > 1 and parts[1] and (parts[0].isupper() or not _NAME_SUFFIX.fullmatch(parts[1])):
        parts[0] = f"{parts[1]} {parts[0]}"
    return one_line(parts[0])[:_LONGEST_NAME] if any(map(str.isalpha, parts[0])) else ""


def _first_id(value: str) -> str:
    found = _MESSAGE_ID.search(value)
    return found[0] if found else ""
