"""HTML to rows, as a reader would see them, each with what its enclosing elements say about it.

The tags are found by one expression, because `html.parser` takes quadratic time on unclosed ones.
"""

import re
from collections import defaultdict
from html import unescape

from msgspec import Struct
from msgspec.structs import replace

from parser.mail import containers, styles
from parser.mail.text import Link, Margin, Row, prefix_margin, split_lines, visible

# Every branch matches whatever follows its opening, so that nothing is scanned twice.
_MARKUP = re.compile(
    r"""<!--(?:-?>|.*?(?:-->|\Z)) | <[!?][^>]*>?
      | <(?P<unseen>script|style|title)(?=[\s>]).*?(?:</(?P=unseen)\s*>|\Z)
      | <(?P<closing>/?)(?P<tag>[a-z][^\s/<>@]*)(?=[\s/>]|\Z)(?P<attributes>(?:[^>=]+|=\s*(?:"[^"]*"|'[^']*')?)*+)>?""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([\w:-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_CONTENT_ID = re.compile(r"""cid:([^\s"'>]{1,300})""")
_SHOWN_ADDRESS = re.compile(r"\w\.\w\w")
_ENDLESS_REFERENCE = re.compile(r"&#\d{20,}")  # `unescape` raises on thousands of digits

_BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|div|fieldset|figure|footer|form|h[1-6r]|header|li"
    r"|main|[ou]l|p|pre|section|table|tr"
)
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_PLAIN_TAGS = {"b", "div", "em", "i", "li", "p", "span", "strong", "td", "tr", "u"}  # say nothing without attributes
_CLOSED_BY_SIBLING = {"li", "p", "td", "th", "tr"}
_HIDING_TAGS = {"del", "s", "strike", "template", "xml"}
_LONGEST_MARKER = 7
_LONGEST_ATTRIBUTES = 16_000
_FONT_SIZE = re.compile(r"font-size:([\d.]*)")
_SYMBOL_STYLE = re.compile(r"mso-list:ignore|font-family:(?:&quot;|\W)?(?:wingdings|webdings|symbol)")


class _Element(Struct, frozen=True, gc=False):
    tag: str = ""
    margin: Margin = ""
    is_hidden: bool = False
    is_sizeless: bool = False
    keeps_spaces: bool = False
    blockquote_depth: int = 0
    """Where on the stack the innermost blockquote is."""
    wrapper_start: int | None = None
    is_symbol: bool = False
    """Its letters are drawn as a bullet or a smiley, or it is the marker of an item in one of Word's lists."""
    is_link: bool = False


PicturePlaces = dict[str, tuple[Margin, int]]
"""By Content-ID: where a picture is first shown, and at which row."""


def html_rows(html: str, *, is_reply: bool, pictures: PicturePlaces | None = None) -> list[Row]:
    """`pictures` is filled in on the way."""
    page = _Page(styles.hiding_selectors(html), is_reply, {} if pictures is None else pictures)
    position = 0
    for markup in _MARKUP.finditer(html):
        if markup.start() > position:
            page.write(html[position : markup.start()])
        position = markup.end()
        if markup["closing"]:
            page.close(markup["tag"].lower())
        elif markup["tag"]:
            page.open(markup["tag"].lower(), markup["attributes"][:_LONGEST_ATTRIBUTES].lower())
    page.write(html[position:])
    return page.finish()


def _link_in(text: str, linked: str) -> Link:
    """An address that shows as itself was typed, and only the client made a link of it."""
    if _SHOWN_ADDRESS.search(linked) or not (letters := sum(map(str.isalnum, linked))):
        return ""
    return "whole" if letters == sum(map(str.isalnum, text)) else "part"


class _Page:
    def __init__(self, hiding_selectors: set[str], is_reply: bool, pictures: PicturePlaces) -> None:
        self._pictures = pictures
        self._hiding_selectors = hiding_selectors
        self._is_reply = is_reply
        self._rows: list[Row] = []
        self._stack = [_Element()]
        self._depths: defaultdict[str, list[int]] = defaultdict(list)
        self._pieces: list[str] = []
        self._linked: list[str] = []  # those of the pieces that are in a link
        self._margin: Margin = ""
        self._break_is_due = False
        self._in_table_row = False
        self._tabs_due = 0
        self._has_blockquote = False

    def open(self, tag: str, attributes: str) -> None:
        if tag in _CLOSED_BY_SIBLING and self._stack[-1].tag == tag:
            self._pop()
        if tag not in _VOID:
            self._depths[tag].append(len(self._stack))
            self._stack.append(self._element(tag, attributes))
        if self._stack[-1].is_hidden:
            return
        self._has_blockquote |= tag == "blockquote" and self._stack[-1].margin != "indented"
        if tag == "img" and (shown := _CONTENT_ID.search(attributes)):
            self._pictures.setdefault(shown[1], (self._stack[-1].margin, len(self._rows) + bool(self._pieces)))
        if tag == "br":
            self._break_line()
        elif tag in ("td", "th"):
            self._tabs_due += self._in_table_row
            self._in_table_row = True
        else:
            self._edge_of(tag)

    def close(self, tag: str) -> None:
        depths = self._depths.get(tag)
        # A stray end tag in a quoted mail must not end the quote.
        if depths and depths[-1] >= self._stack[-1].blockquote_depth:
            depth = depths[-1]
            while len(self._stack) > depth:
                self._pop()
        elif tag in ("br", "p"):
            self._break_is_due = True

    def write(self, source: str) -> None:
        element = self._stack[-1]
        if element.is_hidden or element.is_sizeless:
            return
        text = unescape(_ENDLESS_REFERENCE.sub("\ufffd", source)) if "&" in source else source
        if element.is_symbol and len(text.strip()) in range(1, _LONGEST_MARKER):
            text = " " if self._pieces and not self._break_is_due else "• "
        if not element.keeps_spaces:
            self._add(_SPACES.sub(" ", text), is_collapsible=True)
            return
        for number, line in enumerate(text.replace("\r\n", "\n").split("\n")):
            if number:
                self._break_line()
            self._add(line, is_collapsible=False)

    def finish(self) -> list[Row]:
        while len(self._stack) > 1:
            self._pop()
        self._end_row()
        return self._rows

    def _element(self, tag: str, source: str) -> _Element:
        outer = self._stack[-1]
        if not source and tag in _PLAIN_TAGS:
            return replace(outer, tag=tag, wrapper_start=None)
        attributes = {name: "".join(value) for name, *value in _ATTRIBUTE.findall(source)}
        style = "".join(attributes.get("style", "").split())
        size = _FONT_SIZE.search(style)
        names = containers.names_of(attributes)
        is_hidden = tag in _HIDING_TAGS or "hidden" in attributes or styles.hides(style)
        is_wrapper = names and containers.is_quote_wrapper(tag, names, is_reply=self._is_reply)
        return _Element(
            tag,
            containers.margin_of(tag, names, attributes, style, outer.margin),
            outer.is_hidden or is_hidden or bool(names and styles.is_selected(tag, attributes, self._hiding_selectors)),
            size[1] == "0" if size else outer.is_sizeless,
            outer.keeps_spaces or tag in ("pre", "textarea") or "white-space:pre" in style,
            len(self._stack) if tag == "blockquote" else outer.blockquote_depth,
            len(self._rows) + bool(self._pieces) if is_wrapper else None,
            outer.is_symbol or (tag == "span" and _SYMBOL_STYLE.search(style) is not None),
            outer.is_link or (tag == "a" and attributes.get("href", "").startswith(("http", "www."))),
        )

    def _pop(self) -> None:
        element = self._stack.pop()
        self._depths[element.tag].pop()
        if not element.is_hidden:
            self._edge_of(element.tag)
        if element.wrapper_start is not None and not self._has_blockquote:
            self._end_row()
            for row in self._rows[element.wrapper_start : element.wrapper_start + 1]:
                row.margin = "cut"

    def _edge_of(self, tag: str) -> None:
        if tag in ("tr", "table"):
            self._in_table_row, self._tabs_due = False, 0
        if _BLOCK.fullmatch(tag):
            self._break_is_due = True

    def _add(self, text: str, *, is_collapsible: bool) -> None:
        if not text or (is_collapsible and text == " " and (self._break_is_due or self._tabs_due)):
            return
        margin = self._stack[-1].margin
        if margin != self._margin or (self._break_is_due and not self._tabs_due):
            self._end_row()
        if self._pieces and self._tabs_due:
            self._pieces[-1] = self._pieces[-1].rstrip(" ") + "\t" * self._tabs_due
        if is_collapsible and (not self._pieces or self._pieces[-1].endswith((" ", "\t"))):
            text = text.lstrip(" ")
        if text:
            self._pieces.append(text)
            if self._stack[-1].is_link:
                self._linked.append(text)
        self._margin, self._break_is_due, self._tabs_due = margin, False, 0

    def _break_line(self) -> None:
        if self._break_is_due:
            self._end_row()
        if self._pieces:
            self._break_is_due = True
        else:
            self._rows.append(Row("", self._stack[-1].margin))

    def _end_row(self) -> None:
        text = "".join(self._pieces)
        link = _link_in(text, "".join(self._linked)) if self._linked else ""
        for line in split_lines(visible(text)):
            line = line.rstrip()
            margin = self._margin if self._margin in ("boxed", "cut") else prefix_margin(line) or self._margin
            self._rows.append(Row(line, margin, link=link))
        self._pieces.clear()
        self._linked.clear()
        self._break_is_due = False
