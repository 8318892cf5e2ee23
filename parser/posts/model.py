"""What reading a post gives."""

from typing import Literal

from msgspec import Struct

from parser.mail.model import Line

Markup = Literal["bbcode", "markdown", "discourse"]
"""`markdown` takes what is written on Discord or Discourse. Where the two differ it follows Discord, on which a quote
ends with its last `>`. On `discourse` it runs on to the next blank line."""


class Quotation(Struct, frozen=True):
    """Whoever quotes can type any name or id here. What the quote does not say is empty."""

    text: str  # without markup, and without the quotes within it
    author: str = ""
    post_id: str = ""
    member_id: str = ""
    post_number: str = ""  # Discourse counts the posts of each topic, and gives that in place of an id
    topic_id: str = ""


class PostText(Struct):
    lines: list[Line]
    quotations: list[Quotation] = []  # the outermost, from the top
    names_us: bool = False  # in a typed line
    is_cut_short: bool = False
