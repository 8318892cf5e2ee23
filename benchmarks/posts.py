"""The most that reading one forum post can cost. Status 1 if time grows faster than length."""

import sys
import time
import tracemalloc

from parser.orders.posts import script_of_post
from parser.posts.model import Markup
from parser.posts.reader import LONGEST_POST, read_post

# Each is repeated to fill a post.
PIECES = (
    *("[", "[a ", '[b="', "[quote", '[quote="', "[quote]", "[/quote]", "[quote]a[/quote]", "[code]", "[list][*]"),
    *("\n", "a:\n", "> a\n\n", "- ", "*a ", "~~", "`a``", "```\n", "<!--", "<a@", "![a](", "[a](http:", " ", "\\"),
    *(":a:", "8) ", " @fieldpost.", "&#", "a, week 1\n", "a wrote:\n"),
)
MOST_GROWTH = 8  # for four times the length; a square would be 16


def seconds_for(piece: str, markup: Markup, length: int) -> float:
    source, start = piece * (length // len(piece)), time.process_time()
    script_of_post(read_post(source, markup))
    return time.process_time() - start


def main() -> None:
    seconds_for("approve\n", "bbcode", 100)  # loads the grammar
    markups: tuple[Markup, ...] = ("bbcode", "markdown")
    rows = [
        (seconds_for(piece, markup, LONGEST_POST), seconds_for(piece, markup, LONGEST_POST // 4), piece, markup)
        for piece in PIECES
        for markup in markups
    ]
    rows.sort(reverse=True)
    for whole, quarter, piece, markup in rows[:5]:
        print(f"{piece!r:<24}{markup:<10}{whole:>6.2f} s, and {quarter:.2f} s for a quarter of it")
    tracemalloc.start()
    seconds_for(*rows[0][2:], LONGEST_POST)
    print(f"The first takes {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MB.")
    steep = [piece for whole, quarter, piece, _ in rows if whole > MOST_GROWTH * max(quarter, 0.02)]
    sys.exit(f"Time grows faster than length for {steep}." if steep else 0)


if __name__ == "__main__":
    main()
