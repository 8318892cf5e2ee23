"""Markdown rewritten as BBCode, which Discourse takes too, so that one reader decides what is quoted or struck out.

A CommonMark library would not do: Discord's fences, quotes and spoilers follow other rules.
"""

import re
from collections.abc import Iterator

from parser.mail.quote_tags import QUOTE_TAG
from parser.posts.bbcode import bbcode_rows

_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,}(?=\w*$))([^`]*)")
_LANGUAGE = re.compile(r"(?:te?xt|plain(?:text)?|md|markdown|ini|ya?ml|toml|json|css|diff|fix|ansi|csv|\w+(?<=sh))?")
_QUOTE_MARK = re.compile(r"[ \t]*+(?:(?:[-*+]|\d{1,3}[.)]) ++){0,8}+(>>> |>(?!:-?[(D)]))[> ]*")
_RULE = re.compile(r" {0,3}(?:(?:[-*_] *+){3,}+|={3,}+ *+)")
# An army builder's own headings keep their marks, by which its lists are read.
_HEADING = re.compile(r"^ {0,3}(?:#{1,6}|-#) ++(?!.*(?:[\[(]\d|\+\+))", re.MULTILINE)
_ADDRESS = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"
_INLINE = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<hidden>\\$|<!--(?s:.*?)(?:-->|\Z)"
    rf"|!\[[^\[\]\n]*+\]{_ADDRESS}|\[[^\[\]\n|]*+\|attachment\]{_ADDRESS}(?: \([\d.]+ \w+\))?)"
    r"|(?<!`)(?P<ticks>`{1,3})(?P<code>[^`]++)(?P=ticks)"
    rf"|(?P<quote>{QUOTE_TAG})|\[(?P<label>(?!/)[^\[\]\n]++)\](?=\(<?(?:https?:|mailto:|upload:|/)){_ADDRESS}"
    r"|<(?P<autolink>https?://[^\s<>]++|[^\s<>@]++@[^\s<>]++)>|(?P<url>https?://[^\s<>\[\]*~|]++)"
    r"|<a?(?P<emoji>:\w++:)\d++>|<(?P<closes>/?)(?P<element>[a-z]++[1-6]?)(?: [^<>\n]*+)?/?>"
    r"|\[\*\]|(?P<mark>\*++|_++|~~++|\|\|)|(?P<gap>\n\n)",
    re.IGNORECASE | re.MULTILINE,
)
_ELEMENTS = {
    **dict.fromkeys(("s", "del", "strike"), "s"),
    **dict.fromkeys(("br", "hr", "p", "div", "pre", "details", "summary", "aside", "tr", "h1", "h2", "h3"), "br"),
    **dict.fromkeys(("b", "strong", "i", "em", "u", "ins", "a", "img", "span", "code", "kbd", "mark"), "b"),
    **dict.fromkeys(("big", "small", "sub", "sup"), "b"),
    **dict.fromkeys(("ul", "ol"), "list"),
    "li": "li",
    "blockquote": "quote",
}
_LONGEST_ADDRESS = 500
_MARKUP = re.compile(r"[&\[\]<>\\`*_~|#]")


def as_bbcode(source: str, *, has_lazy_quotes: bool) -> str:
    """With `has_lazy_quotes`, as in CommonMark, a quoted paragraph goes on through lines that have no `>`."""
    return _without_inline_marks(_HEADING.sub("", "\n".join(_blocks(source.split("\n"), has_lazy_quotes))))


def _literal(text: str) -> str:
    return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", text)


def _blocks(lines: list[str], has_lazy_quotes: bool) -> Iterator[str]:
    place = 0
    while place < len(lines):
        line = lines[place]
        if fence := _FENCE.fullmatch(line):
            place, text = _fenced(lines, place + 1, fence[1], fence[2].strip())
        elif _QUOTE_MARK.match(line):
            place, text = _quoted(lines, place, has_lazy_quotes)
        else:
            place, text = place + 1, "" if _RULE.fullmatch(line) else line
        yield text


def _fenced(lines: list[str], start: int, fence: str, opening: str) -> tuple[int, str]:
    """On Discord, the code may begin on the line of the first fence and end on that of the second."""
    stop = next((n for n in range(start, len(lines)) if fence in lines[n]), len(lines))
    last, _, after = lines[stop].partition(fence) if stop < len(lines) else ("", "", "")
    first = [] if _LANGUAGE.fullmatch(opening) else [opening]
    code = _literal("\n".join([*first, *lines[start:stop], *filter(None, [last])]))
    return stop + 1, code + (f"\n{after}" if (after := after.lstrip(fence[0])) else "")


def _quoted(lines: list[str], place: int, has_lazy_quotes: bool) -> tuple[int, str]:
    quoted: list[str] = []
    takes_the_rest = False
    while place < len(lines):
        line, mark = lines[place], _QUOTE_MARK.match(lines[place])
        is_lazy = has_lazy_quotes and quoted and quoted[-1] and line.strip() and not re.match(QUOTE_TAG, line, re.I)
        if not (mark or takes_the_rest or is_lazy):
            break
        takes_the_rest |= bool(mark and mark[1] == ">>> " and not has_lazy_quotes)
        quoted.append(line[mark.end() :] if mark else line)
        place += 1
    rows, _ = bbcode_rows(_without_inline_marks(_HEADING.sub("", "\n".join(quoted))))
    words = _literal("\n".join(row.text for row in rows))  # so that no tag or mark reaches out of the quote
    return place, f"[quote]{words}[/quote]"


def _without_inline_marks(text: str) -> str:
    pieces: list[str] = []
    opened: dict[str, int] = {}  # each mark that waits for its pair, and where it is among the pieces
    place = 0
    for found in _INLINE.finditer(text):
        pieces.append(text[place : found.start()])
        place = found.end()
        if found["mark"]:
            _pair(found, pieces, opened)
            continue
        pieces.append(_rewritten(found))
        if found["quote"]:
            opened.clear()
        elif found["gap"]:  # on Discord, only a stroke or a spoiler is likely to span paragraphs
            opened = {mark: where for mark, where in opened.items() if mark in ("~~", "||")}
    return "".join(pieces) + text[place:]


def _rewritten(found: re.Match[str]) -> str:
    if literal := found["escaped"] or found["code"] or found["autolink"]:
        return _literal(literal)
    if found["label"]:
        address = _literal(found[0][len(found["label"]) + 3 : -1].strip("<>"))
        label = _without_inline_marks(found["label"])
        return label if '"' in address or len(address) > _LONGEST_ADDRESS else f"[url={address}]{label}[/url]"
    if tag := _ELEMENTS.get((found["element"] or "").lower()):
        return f"[{found['closes']}{tag}]"
    return "" if found["hidden"] else found["emoji"] or found[0]


def _pair(found: re.Match[str], pieces: list[str], opened: dict[str, int]) -> None:
    """A mark that has no pair stays, as a bullet or a sign for "times" must."""
    mark, text = found[0][:2] if found[0][0] == "~" and len(found[0]) < 4 else found[0], found.string
    before, after = text[found.start() - 1 : found.start()] or " ", text[found.end() : found.end() + 1] or " "
    is_loose = mark in ("~~", "||", "**")  # Discord takes these with spaces inside them
    may_close = (is_loose or not before.isspace()) and (is_loose or not after.isalnum())
    if mark in opened and may_close:
        pieces[opened.pop(mark)] = "[s]" if mark == "~~" else ""
        pieces.append("[/s]" if mark == "~~" else "")
        return
    if len(mark) <= 3 and (is_loose or not (after.isspace() or before.isalnum())):
        opened[mark] = len(pieces)
    pieces.append(found[0])
