"""Sort a mail's parts into the body that a person would see and the files that they attached."""

import re
from typing import Literal

from msgspec import Struct

from parser.mail.markup import PicturePlaces, html_rows
from parser.mail.mime import Part
from parser.mail.model import Attachment, PictureFile, Unreadable
from parser.mail.text import Row, flowed_rows, plain_rows

_BODY_TYPES = ("text/plain", "text/html", "text/markdown", "text/enriched")
_IGNORED_TYPE = re.compile(
    r"(?:video|audio|message|multipart)/|application/(?:x-)?(?:pgp-|pkcs7-|applefile|(?:vnd\.)?ms-tnef)"
    r"|text/(?:x-)?(?:vcard|rfc822-headers|watch-html|amp-html)"
)
_IGNORED_NAME = re.compile(r"\.(?:eml|msg|p7[ms]|asc|vcf)$|^winmail\.dat$", re.IGNORECASE)
_PICTURE_NAME = re.compile(r"\.(?:jpe?g|png|gif|hei[cf]|webp)$", re.IGNORECASE)
_PGP_MESSAGE = "-----BEGIN PGP MESSAGE-----"
_MOST_LINES = 50_000  # or tags
_LINE_END = re.compile("\r\n?|[\n\v\f\x1c-\x1e\x85\u2028\u2029]")
_LINE_END_OR_TAG = re.compile(f"<|{_LINE_END.pattern}")
_EMBEDDED_FILE = re.compile(rb";base64,[A-Za-z0-9+/=\r\n]{256,}")


class TextBudget(Struct):
    """How much more is read of a mail's text, in whichever parts it is."""

    bytes_left: int
    lines_left: int = _MOST_LINES
    is_overrun: bool = False

    def text_of(self, part: Part, content: bytes) -> str:
        """Only whole lines, since half an order may be another order."""
        is_html = part.media_type == "text/html"
        if is_html:
            content = _EMBEDDED_FILE.sub(b"", content)  # a pasted photograph may stand above the orders
        if len(content) > self.bytes_left:
            content = content[: max(0, content.rfind(b"<" if is_html else b"\n", 0, self.bytes_left))]
            self.bytes_left, self.is_overrun = len(content), True
        self.bytes_left -= len(content)
        text = part.decoded(content)
        for found in (_LINE_END_OR_TAG if is_html else _LINE_END).finditer(text):
            self.lines_left -= 1
            if self.lines_left < 0:
                self.bytes_left, self.is_overrun = 0, True
                return text[: found.start()]
        return text


class Contents(Struct):
    is_reply: bool
    budget: TextBudget
    rows: list[Row] = []
    attachments: list[Attachment] = []
    attached_texts: list[str] = []
    picture_parts: list[Part] = []
    picture_places: PicturePlaces = {}

    def pictures(self) -> list[PictureFile]:
        return [self._picture(part) for part in self.picture_parts]

    def _picture(self, part: Part) -> PictureFile:
        shown = self.picture_places.get(part.fields.first("content-id").strip("<> ").lower())
        margin, row = shown or ("", 0)
        is_inline = part.fields.keyword("content-disposition") == "inline" or shown is not None
        place: Literal["attached", "inline", "signature", "quote"] = "inline" if is_inline else "attached"
        if margin and margin != "indented":
            place = "signature" if margin == "signature" else "quote"
        return PictureFile(part.file_name(), part.content(), place, row)

    def has_text(self) -> bool:
        return any(row.text for row in self.rows)


def read_contents(root: Part, text_bytes: int, *, is_reply: bool) -> Contents:
    """Raises `Unreadable` when what the sender wrote is in a form that we cannot open."""
    contents = Contents(is_reply, TextBudget(text_bytes))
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
        branch = Contents(contents.is_reply, contents.budget)
        _gather(child, branch)
        contents.attachments += branch.attachments
        contents.attached_texts += branch.attached_texts
        contents.picture_parts += branch.picture_parts
        contents.picture_places |= branch.picture_places
        if not has_body and branch.has_text():
            contents.rows += branch.rows
            has_body = True


def _gather_leaf(part: Part, contents: Contents) -> None:
    name = part.file_name()
    if part.media_type in _BODY_TYPES and not name and part.fields.keyword("content-disposition") != "attachment":
        contents.rows += _body_rows(part, contents)
    elif part.media_type.startswith("image/") or _PICTURE_NAME.search(name):
        contents.picture_parts.append(part)
    elif not _IGNORED_TYPE.match(part.media_type) and not _IGNORED_NAME.search(name):
        content = part.content()
        contents.attachments.append(Attachment(name, content))
        if name.lower().endswith(".txt") or (not name and part.media_type == "text/plain"):
            contents.attached_texts.append(contents.budget.text_of(part, content))


def _body_rows(part: Part, contents: Contents) -> list[Row]:
    text = contents.budget.text_of(part, part.content())
    if part.media_type == "text/html":
        return html_rows(text, is_reply=contents.is_reply, pictures=contents.picture_places)
    if part.parameters.get("format", "").lower() == "flowed":
        return flowed_rows(text, delete_space=part.parameters.get("delsp", "").lower() == "yes")
    return plain_rows(text)
