"""Tables as columns of fixed-width text, for engines that have no tables."""

import unicodedata
from collections.abc import Callable

from digests.document import Table

_LEFT_TO_RIGHT_MARK = "\u200e"
_EMOJI_JOINER = "\u200d"
_AS_EMOJI = "\ufe0f"


def aligned(table: Table, escape: Callable[[str], str]) -> str:
    header, *rows = ([_fenced(escape(cell)) for cell in row] for row in (table.header, *table.rows))
    widths = [max(map(display_width, column)) for column in zip(header, *rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - display_width(cell))
        return padding + cell if column in table.right_aligned else cell + padding

    lines = (header, ["-" * width for width in widths], *rows)
    return "\n".join("  ".join(padded(column, cell) for column, cell in enumerate(line)).rstrip() for line in lines)


def display_width(text: str) -> int:
    width = 0
    for previous, character in zip(" " + text, text, strict=False):
        is_pictograph = unicodedata.category(character) == "So"
        if character == _AS_EMOJI:
            width += not _is_wide(previous)
        elif unicodedata.category(character) not in ("Mn", "Me", "Cf") and not (
            previous == _EMOJI_JOINER and is_pictograph
        ):
            width += 2 if _is_wide(character) else 1
    return width


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")


def _fenced(cell: str) -> str:
    """Without the marks, a Hebrew or Arabic name would pull the numbers beside it into its own direction."""
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in cell):
        return _LEFT_TO_RIGHT_MARK + cell + _LEFT_TO_RIGHT_MARK
    return cell
