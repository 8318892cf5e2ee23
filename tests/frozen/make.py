"""Freeze a home in today's format: `python -m tests.frozen.make`.

Run it once for each format that is released, and never change a dump afterwards: it stands for the homes of clubs.
"""

import io
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image

from gateway.demo import hex_season
from gateway.starters.files import starter_text
from gateway.storage import documents, schema
from tests.frozen import channels
from tests.support.club import Club, compose
from tests.support.load import open_a_battle

FOLDER = Path(__file__).parent
FORMAT = f"{schema.HEAD}-{documents.FORMAT}"
CURRENT = FOLDER / f"home-{FORMAT}.sql"


def play(club):
    """Each campaign has a digest behind it, and ends with something waiting."""
    open_a_battle(club)
    club.create(text=hex_season.FILE, top='referees = ["ref@club.example"]')
    club.enlist("cat", "Green")
    club.enlist("dan", "Gold")
    club.does("ref", "campaign anvil\nstart")
    club.create(text=starter_text("cup", referee="ref@club.example"))
    for who, army in (("eve", "Black"), ("fay", "White"), ("gus", "Grey"), ("hal", "Brown")):
        club.enlist(who, army)
    club.does("ref", "campaign cup\nstart")
    club.wait(days=7)
    club.mail()
    club.does("ann", "report win")
    club.does("eve", "report loss")
    club.slug = "anvil"
    start = next(fleet["hex"] for fleet in club.state["fleets"] if fleet["army"] == "Green")
    club.does("cat", f"land 4000 from Green Fleet on {'C2' if start == 'B2' else 'E2'}\nready")
    club.deliver(compose("bob", "dispute we never played"))  # it is held for `confirm`
    club.does("ref", "campaign ford\nstatus")  # its confirmation stays unsent


def main():
    with tempfile.TemporaryDirectory() as folder:
        with closing(Club(Path(folder), drawing=True)) as club:
            play(club)
        dump(Path(folder), CURRENT)
    channels.freeze(FORMAT, dump)


def dump(home, file):
    with closing(sqlite3.connect(home / "fieldpost.db")) as database:
        _shrink_pictures(database)
        database.execute("UPDATE outbox SET raw = NULL WHERE status = 'sent'")  # as pruning will
        file.write_text("\n".join(database.iterdump()) + "\n", encoding="utf-8")
    print(f"Wrote {file.name}: {file.stat().st_size // 1024} KB.")


def _shrink_pictures(database):
    """They would be most of the dump, and no format depends on their size."""
    for name, png in database.execute("SELECT name, png FROM pictures").fetchall():
        small = io.BytesIO()
        Image.open(io.BytesIO(png)).resize((4, 4)).convert("RGB").save(small, "PNG")
        database.execute("UPDATE pictures SET png = ? WHERE name = ?", (small.getvalue(), name))


if __name__ == "__main__":
    main()
