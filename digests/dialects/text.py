"""Plain text, for mail and for anywhere else."""

from digests.dialects.aligned import aligned
from digests.dialects.dialect import Dialect
from digests.document import Table
from templates.escaping import one_line


class Text(Dialect):
    shows_icons = False
    title = "=== {} ==="
    heading = "== {} =="
    strong = "{}"
    emphasis = "{}"
    link = "{text} <{url}>"
    image = "{alt}: <{url}>"
    rule = "* * *"
    escape = staticmethod(one_line)

    def table(self, table: Table) -> str:
        return aligned(table, one_line)


class MailText(Text):
    """A mail's reader takes a line behind `>` for an earlier mail's."""

    def quote(self, paragraphs: list[str]) -> str:
        return "\n\n".join(paragraphs)
