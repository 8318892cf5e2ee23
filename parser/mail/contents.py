"""Sort a mail's parts into the body that a person would see and the files that they attached."""

import re

from msgspec import Struct

from parser.mail.markup import html_rows
from parser.mail.mime import Part
from parser.mail.model import Attachment, Unreadable
from parser.mail.text import Row, flowed_rows, plain_rows

_BODY_TYPES = ("text/plain", "text/html", "text/markdown", "text/enriched")
_IGNORED_TYPE = re.compile(
    r"(?:image|video|audio|message|multipart)/|application/(?:x-)?(?:pgp-|pkcs7-|applefile|(?:vnd\.)?ms-tnef)"
    r"|text/(?:x-)?(?:vcard|rfc822-headers|watch-html|amp-html)"
)
_IGNORED_NAME = re.compile(r"\.(?:eml|msg|jpe?g|png|gif|heic|webp|p7[ms]|asc|vcf)$|^winmail\.dat$", re.IGNORECASE)
_PGP_MESSAGE = "-----BEGIN PGP MESSAGE-----"
_MOST_LINES = 400_000  # more than the largest mail has, unless its lines are next to empty
_LINE_END = re.compile("\r\n?|[\n\v\f\x1c-\x1e\x85\u2028\u2029]")
_LINE_END_OR_TAG = re.compile(f"<|{_LINE_END.pattern}")


class Contents(Struct):
    is_reply: bool
    rows: list[Row] = []
    attachments: list[Attachment] = []
    attached_texts: list[str] = []
    lines_left: int = _MOST_LINES

    def within_limit(self, text: str, line_end: re.Pattern[str] = _LINE_END) -> str:
        """As much of a part as is read. Afterwards `lines_left` is below zero if anything was left out."""
        for found in line_end.finditer(text):
            self.lines_left -= 1
            if self.lines_left < 0:
                return text[: found.start()]
        return text

    def has_text(self) -> bool:
        return any(row.text for row in self.rows)


def read_contents(root: Part, *, is_reply: bool) -> Contents:
    """Raises `Unreadable` when what the sender wrote is in a form that we cannot open."""
    contents = Contents(is_reply)
    _gather(root, contents)
    first_row = next((row for row in contents.rows if row.text), None)
    if first_row and first_row.text == _PGP_MESSAGE:
        raise Unreadable("encrypted")
    if not first_row and not contents.attachments:
        for part in root.walk():
            _refuse_if_sealed(part)
    return contents


def _refuse_if_sealed(part: Part) -> None:
    name = part.file_name().lower()
    if part.media_type.endswith("pkcs7-mime") or name.endswith(".p7m"):
        raise Unreadable("encrypted" if "enveloped" in part.parameters.get("smime-type", "").lower() else "opaque")
    if part.media_type.endswith("ms-tnef") or name == "winmail.dat":
        raise Unreadable("winmail")
    if part.media_type.startswith("multipart/") and not part.children:
        raise Unreadable("broken")


def _gather(part: Part, contents: Contents) -> None:
    if part.media_type == "multipart/encrypted":
        raise Unreadable("encrypted")
    if part.media_type == "multipart/alternative":
        _gather_alternative(part, contents)
    elif part.children:
        for child in part.children:
            _gather(child, contents)
    else:
        _gather_leaf(part, contents)


def _gather_alternative(part: Part, contents: Contents) -> None:
    """The HTML is preferred, since clients wrap the text part or lose its line breaks. Files may be in any branch."""
    has_body = False
    for child in sorted(part.children, key=lambda child: all(leaf.media_type != "text/html" for leaf in child.walk())):
        if has_body and not child.children and not child.file_name():
            continue
        branch = Contents(contents.is_reply, lines_left=contents.lines_left)
        _gather(child, branch)
        contents.lines_left = branch.lines_left
        contents.attachments += branch.attachments
        contents.attached_texts += branch.attached_texts
        if not has_body and branch.has_text():
            contents.rows += branch.rows
            has_body = True


def _gather_leaf(part: Part, contents: Contents) -> None:
    name = part.file_name()
    if part.media_type in _BODY_TYPES and not name and part.fields.keyword("content-disposition") != "attachment":
        contents.rows += _body_rows(part, contents)
    elif not _IGNORED_TYPE.match(part.media_type) and not _IGNORED_NAME.search(name):
        contents.attachments.append(Attachment(name, part.content()))
        if name.lower().endswith(".txt") or (not name and part.media_type == "text/plain"):
            contents.attached_texts.append(contents.within_limit(part.text()))


def _body_rows(part: Part, contents: Contents) -> list[Row]:
    if part.media_type == "text/html":
        return html_rows(contents.within_limit(part.text(), _LINE_END_OR_TAG), is_reply=contents.is_reply)
    text = contents.within_limit(part.text())
    if part.parameters.get("format", "").lower() == "flowed":
        return flowed_rows(text, delete_space=part.parameters.get("delsp", "").lower() == "yes")
    return plain_rows(text)
