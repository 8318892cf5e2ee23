"""BBCode to rows, in one pass. The engines differ, so a tag counts if any of them has it, or if the post closes it."""

import html
import re

from parser.mail.quote_tags import QUOTE_TAG
from parser.mail.text import Margin, Row, visible
from parser.posts.model import Quotation
from parser.posts.ornaments import is_member_meant
from parser.posts.quotations import quotation_of

_TOKEN = re.compile(
    rf"{QUOTE_TAG}|(?P<newline>\n|<br ?/?>)"
    r'|\[(?P<closes>/?)(?P<name>[a-z][a-z0-9]{0,19}|\*)(?:[= :](?:"[^"\n]{0,200}"|[^\[\]\n]){0,2000}+)?\]',
    re.IGNORECASE,
)
_CLOSING_TAG = re.compile(r"\[/([a-z][a-z0-9]{0,19})\]", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_STRUCK_LETTERS = re.compile(".[\u0335\u0336]+")

_BOXES = {"code", "php"}
_LITERAL = {"nobbc", "noparse", "plain", "icode", *_BOXES}
_STRUCK = {"s", "strike", "del"}
_SIGNATURES = {"sig", "signature"}
_MENTIONS = {"member", "mention", "user"}
_MEDIA = {"img", "attach", "attachment", "attachimg", "youtube", "video", "media", "flash"}
_LISTS = {"list", "ul", "ol"}
_ITEMS = {"*", "li"}
_CELLS = {"td", "th"}
_BLOCKS = {"br", "hr", "p", "pre", "table", "tr", "center", "left", "right", "align", "indent", "heading", "spoiler"}
_BLOCKS |= {"details", "hide", *_LISTS, *_ITEMS, *_SIGNATURES}
_NEED_NO_CLOSING = {"b", "i", "u", "size", "color", "font", "url", "br", "hr", "list", "code", "attach", "attachment"}
_NEED_NO_CLOSING |= {"spoiler", *_ITEMS, *_STRUCK, *_SIGNATURES}
_DEEPEST_INDENT = 8
_MOST_PIECES_BACK, _MOST_LETTERS_BACK = 100, 4000  # so that a line of links takes linear time


def bbcode_rows(source: str) -> tuple[list[Row], list[Quotation]]:
    """A row that is "indented" stands above a closing tag that closes nothing, and so may have been quoted."""
    reader = _Reader(source)
    reader.read()
    return reader.rows, reader.quotations


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


class _Reader:
    def __init__(self, source: str) -> None:
        self.rows: list[Row] = []
        self.quotations: list[Quotation] = []
        self._source, self._place = source, 0
        self._last_closed = {tag[1].lower(): tag.start() for tag in _CLOSING_TAG.finditer(source)}
        self._pieces: list[str] = []
        self._bullet = ""
        self._quotes = self._strikes = self._lists = 0  # that are open
        self._is_media = self._is_label = self._is_signature = self._is_after_block = False
        self._attributes, self._strikes_outside = "", 0  # of the outermost quote
        self._quoted: list[str] = []
        self._sure_from: int | None = None  # the first row that a stray closing tag would put in doubt

    def read(self) -> None:
        while token := _TOKEN.search(self._source, self._place):
            self._write(_decoded(self._source[self._place : token.start()]))
            self._place = token.end()
            if token["newline"]:
                self._end_line()
            elif token["name"]:
                self._take_tag(token[0], token["name"].lower(), opens=not token["closes"])
            elif token["unquote"]:
                self._close_quote()
            else:
                self._open_quote(token["quoting"])
        self._write(_decoded(self._source[self._place :]))
        self._end_block()
        if self._quotes:
            self._quotes = 1
            self._close_quote()

    def _write(self, text: str) -> None:
        if text and not (self._is_media or self._is_label or self._strikes):
            self._pieces.append(text)

    def _end_line(self) -> None:
        text = " ".join(visible(_STRUCK_LETTERS.sub("", "".join(self._pieces))).splitlines()).rstrip()
        if text and self._bullet:
            text, self._bullet = self._bullet + text.lstrip(), ""
        if text or not self._is_after_block:
            margin: Margin = "quote" if self._quotes else "signature" if self._is_signature else ""
            self.rows.append(Row(text, margin))
            if self._quotes == 1:
                self._quoted.append(text)
        self._pieces = []
        self._is_media = self._is_label = self._is_after_block = False

    def _end_block(self) -> None:
        """A line break beside a block's tag makes no empty line."""
        self._is_after_block = True
        self._end_line()
        self._is_after_block = True

    def _open_quote(self, attributes: str) -> None:
        self._end_block()
        if not self._quotes:
            self._attributes, self._strikes_outside, self._quoted = attributes, self._strikes, []
            self._sure_from = len(self.rows) if self._sure_from is None else self._sure_from
        self._quotes += 1

    def _close_quote(self) -> None:
        self._end_block()
        if not self._quotes:
            for row in self.rows[self._sure_from or 0 :]:
                row.margin = row.margin or "indented"
            self._sure_from = len(self.rows)
            return
        self._quotes -= 1
        if not self._quotes:
            self._strikes, self._bullet = self._strikes_outside, ""
            self.quotations.append(quotation_of(_decoded(self._attributes), "\n".join(self._quoted).strip()))

    def _take_tag(self, tag: str, name: str, *, opens: bool) -> None:
        is_closed = self._last_closed.get(name, -1) >= self._place
        if opens and not is_closed and name not in _NEED_NO_CLOSING:
            self._write(tag)  # as "[Warlord]" in an army list
        elif name in _LITERAL and opens and is_closed:
            self._take_literal(name)
        elif name in _STRUCK:
            self._strikes = max(0, self._strikes + (1 if opens else -1))
        elif name in _MEDIA:
            self._is_media = opens and is_closed
        elif name == "url":
            self._take_link(tag, opens=opens and is_closed)
        elif name in _MENTIONS and opens and not self._source.startswith("@", self._place):
            self._write("@")
        elif name in _CELLS and opens:
            self._write("\t" if self._pieces else "")
        elif name in _BLOCKS:
            self._take_block(name, opens=opens)

    def _take_link(self, tag: str, *, opens: bool) -> None:
        address = _decoded(tag.partition("=")[2].removesuffix("]")).strip("\"'")
        if not opens:
            self._is_label = False
        elif is_member_meant(address, "".join(self._pieces[-_MOST_PIECES_BACK:])[-_MOST_LETTERS_BACK:]):
            self._write(address)
            self._is_label = True

    def _take_block(self, name: str, *, opens: bool) -> None:
        self._end_block()
        if name in _LISTS:
            self._lists, self._bullet = max(0, self._lists + (1 if opens else -1)), ""
        elif name in _ITEMS:
            self._bullet = "  " * min(self._lists - 1, _DEEPEST_INDENT) + "• " if opens else ""
        elif name in _SIGNATURES and not self._quotes:
            self._is_signature = opens

    def _take_literal(self, name: str) -> None:
        end = next(tag for tag in _CLOSING_TAG.finditer(self._source, self._place) if tag[1].lower() == name)
        first, *others = re.split(r"\n|<br ?/?>", self._source[self._place : end.start()])
        self._place = end.end()
        if name in _BOXES and others:
            self._end_block()
        self._write(first)
        for line in others:
            self._end_line()
            self._write(line)
        if name in _BOXES and others:
            self._end_block()
