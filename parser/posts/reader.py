"""Read a post: which of its lines its author typed, and whom they quoted."""

from collections.abc import Collection, Mapping

from parser.mail.fingerprints import fingerprints_of, packed
from parser.mail.model import Line
from parser.mail.quote_tags import with_tagged_quotes
from parser.mail.roles import classify
from parser.mail.text import Row, prefix_margin
from parser.posts.bbcode import bbcode_rows
from parser.posts.markdown import as_bbcode
from parser.posts.model import Markup, PostText, Quotation
from parser.posts.ornaments import Mentions, without_smileys
from parser.posts.pastes import mark_pastes

LONGEST_POST = 200_000  # characters: three times what any engine takes as it is installed
_OUR_NAMES = ("Fieldpost",)


def read_post(
    source: str, markup: Markup, our_names: Collection[str] = _OUR_NAMES, others: Mapping[str, str] | None = None
) -> PostText:
    """Never raises. `others` gives, for a member who may be mentioned as `@NAME`, what to read in that place."""
    rows, quotations = _rows_of(source, markup)
    for row in rows:
        if not row.margin:
            row.text = without_smileys(row.text)
            row.margin = prefix_margin(row.text)
    rows = with_tagged_quotes(rows, must_close=True)
    mark_pastes(rows)
    lines = classify(rows, may_indent_quote=True)
    mentions = Mentions(our_names, others or {})
    return PostText(
        [Line(mentions.resolved(line.text), "typed") if line.role == "typed" else line for line in lines],
        quotations,
        names_us=any(line.role == "typed" and mentions.has_us(line.text) for line in lines),
        is_cut_short=len(source) > LONGEST_POST,
    )


def fingerprints_of_post(source: str, markup: Markup) -> bytes:
    """Of the words that a post of ours shows, by which they are known if someone pastes them."""
    return packed(fingerprints_of("\n".join(row.text for row in _rows_of(source, markup)[0])))


def _rows_of(source: str, markup: Markup) -> tuple[list[Row], list[Quotation]]:
    if len(source) > LONGEST_POST:  # only whole lines, since half an order may be another order
        source = source[: source.rfind("\n", 0, LONGEST_POST) + 1]
    source = source.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    return bbcode_rows(source if markup == "bbcode" else as_bbcode(source, has_lazy_quotes=markup == "discourse"))
