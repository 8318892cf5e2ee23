"""Markdown as Discourse and Reddit read it, and Discord's smaller kind."""

from digests.dialects.aligned import aligned
from digests.dialects.dialect import DRAWN_RULE, Dialect
from digests.document import Image, Table
from templates.escaping import entity, escape_discord, escape_fence, escape_markdown


class Markdown(Dialect):
    suffix = ".md"
    post_limit = 32_000
    title = "# {}"
    heading = "## {}"
    strong = "**{}**"
    emphasis = "_{}_"
    link = "[{text}]({url})"
    image = "![{alt}]({url})"
    rule = "---"
    line_break = "  \n"
    escape = staticmethod(escape_markdown)

    def table(self, table: Table) -> str:
        header, *rows = ([self.escape(cell) for cell in row] for row in (table.header, *table.rows))
        alignment = ["---:" if column in table.right_aligned else "---" for column in range(len(header))]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, alignment, *rows))

    def join(self, pieces: list[str]) -> str:
        """Emphasis needs a space or punctuation beside it. A letter there is written as an entity, which counts."""
        joined: list[str] = []
        for before, piece, after in zip([" ", *pieces], pieces, [*pieces[1:], " "], strict=False):
            if before[-1] in "*_" and _is_wordlike(piece[0]):
                piece = entity(piece[0]) + piece[1:]
            if after[0] in "*_" and _is_wordlike(piece[-1]):
                piece = piece[:-1] + entity(piece[-1])
            joined.append(piece)
        return "".join(joined)


class Discord(Dialect):
    suffix = ".md"
    post_limit = 2_000
    most_attachments, most_linked_pictures = 10, 5
    shows_icons = False
    title = "# {}"
    heading = "## {}"
    strong = "**{}**"
    emphasis = "*{}*"
    link = "[{text}](<{url}>)"  # the angle brackets keep a preview from opening below
    image = "{url}"
    rule = DRAWN_RULE
    escape = staticmethod(escape_discord)

    def table(self, table: Table) -> str:
        return f"```\n{aligned(table, escape_fence)}\n```"

    def upload(self, image: Image) -> str:
        """A message's files are shown below its text."""
        return ""


def _is_wordlike(character: str) -> bool:
    return character.isalnum() or not character.isascii()
