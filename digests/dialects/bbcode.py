"""The four BBCode engines. They agree on little beyond bold, italics, links and quotes."""

from digests.dialects.colours import readable
from digests.dialects.dialect import DRAWN_RULE, Dialect
from digests.document import Image, Table
from templates.escaping import escape_mybb, escape_phpbb, escape_smf, escape_xenforo, one_line

_SWATCH = "■"


class BBCode(Dialect):
    strong = "[b]{}[/b]"
    emphasis = "[i]{}[/i]"
    link = "[url={url}]{text}[/url]"
    image = "[img]{url}[/img]"
    rule = "[hr]"
    item = "[*]{}"
    colour = "[color={}]{}[/color]"

    def bullets(self, items: list[str]) -> str:
        return "\n".join(["[list]", *map(self.item.format, items), "[/list]"])

    def quote(self, paragraphs: list[str]) -> str:
        return "[quote]" + "\n\n".join(paragraphs) + "[/quote]"

    def bold(self, words: str) -> str:
        colour = self.colours.get(one_line(words))
        return self.colour.format(readable(colour), super().bold(words)) if colour else super().bold(words)

    def cell(self, words: str) -> str:
        """An army's name has a square before it in the very colour that it has on the map."""
        colour = self.colours.get(one_line(words))
        return f"{self.colour.format(colour, _SWATCH)} {self.bold(words)}" if colour else self.escape(words)

    def table(self, table: Table) -> str:
        """A line for each row. A code box would keep the columns, but hides all below its ninth row."""
        named = (n for n, title in enumerate(table.header) if title and n not in table.right_aligned)
        name_column = next(named, 0)
        return "\n".join(self._row_in_words(table.header, row, name_column) for row in table.rows)

    def _row_in_words(self, header: list[str], row: list[str], name_column: int) -> str:
        name = row[name_column]
        rank = [f"{row[0]}."] if name_column and row[0].isdigit() else []
        opening = [*map(self.escape, rank), self.cell(name) if one_line(name) in self.colours else self.bold(name)]
        opening += map(self.escape, row[len(rank) : name_column])
        rest = zip(header[name_column + 1 :], row[name_column + 1 :], strict=True)
        figures = [self.escape(f"{title} {cell}") for title, cell in rest if cell]
        return " · ".join([" ".join(filter(None, opening)), *figures])


class Smf(BBCode):
    """Only what works on both 2.0 and 2.1."""

    post_limit = 20_000
    most_attachments, attachment_bytes = 4, 192_000
    title = "[size=18pt][b]{}[/b][/size]"
    heading = "[size=14pt][b]{}[/b][/size]"
    item = "[li]{}[/li]"
    escape = staticmethod(escape_smf)

    def table(self, table: Table) -> str:
        header = [self.strong.format(text) if (text := self.escape(cell)) else "" for cell in table.header]
        rows = [header, *([self.cell(cell) for cell in row] for row in table.rows)]
        # SMF's cells have no padding of their own.
        lines = ("[tr]" + "".join(f"[td]{cell}\u00a0\u00a0\u00a0[/td]" for cell in row) + "[/tr]" for row in rows)
        return "\n".join(["[table]", *lines, "[/table]"])


class PhpBB(BBCode):
    post_limit = 60_000
    most_attachments = 3
    title = "[size=200][b]{}[/b][/size]"
    heading = "[size=150][b]{}[/b][/size]"
    rule = DRAWN_RULE
    escape = staticmethod(escape_phpbb)

    def attachment(self, image: Image, later: int) -> str:
        """Only phpBB has a tag that can be written before the upload: it counts a post's files back from the last."""
        return f"[attachment={later}]{self.escape(image.name)}[/attachment]"


class MyBB(BBCode):
    post_limit = 65_535
    most_attachments, most_linked_pictures = 5, 10
    title = "[size=x-large][b]{}[/b][/size]"
    heading = "[size=large][b]{}[/b][/size]"
    escape = staticmethod(escape_mybb)

    def length(self, post: str) -> int:
        """The limit is that of a database column, in bytes."""
        return len(post.encode()) + post.count("\n")


class XenForo(BBCode):
    post_limit = 10_000
    most_attachments, most_linked_pictures = 10, 20
    title = "[HEADING=1]{}[/HEADING]"
    heading = "[HEADING=2]{}[/HEADING]"
    rule = DRAWN_RULE
    escape = staticmethod(escape_xenforo)

    def table(self, table: Table) -> str:
        rows = [self._row("TH", table.header), *(self._row("TD", row) for row in table.rows)]
        return "\n".join(["[TABLE]", *rows, "[/TABLE]"])

    def _row(self, tag: str, cells: list[str]) -> str:
        return "[TR]" + "".join(f"[{tag}]{self.cell(cell)}[/{tag}]" for cell in cells) + "[/TR]"
