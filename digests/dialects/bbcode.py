"""The four BBCode engines. They agree on little beyond bold, italics, links and quotes."""

from digests.dialects.aligned import aligned
from digests.dialects.dialect import DRAWN_RULE, Dialect
from digests.document import Table
from templates.escaping import escape_code, escape_mybb, escape_phpbb, escape_smf, escape_xenforo


class BBCode(Dialect):
    strong = "[b]{}[/b]"
    emphasis = "[i]{}[/i]"
    link = "[url={url}]{text}[/url]"
    image = "[img]{url}[/img]"
    rule = "[hr]"
    item = "[*]{}"

    def bullets(self, items: list[str]) -> str:
        return "\n".join(["[list]", *map(self.item.format, items), "[/list]"])

    def quote(self, paragraphs: list[str]) -> str:
        return "[quote]" + "\n\n".join(paragraphs) + "[/quote]"

    def table(self, table: Table) -> str:
        return f"[code]\n{aligned(table, escape_code)}\n[/code]"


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
        rows = [header, *([self.escape(cell) for cell in row] for row in table.rows)]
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
        return "[TR]" + "".join(f"[{tag}]{self.escape(cell)}[/{tag}]" for cell in cells) + "[/TR]"
