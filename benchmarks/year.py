"""How large a home is after a year of one campaign, with the default retention."""

import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, select

from gateway.starters.files import starter_text
from gateway.storage import tables
from tests.support.club import Club

ARMIES = 6
WEEKS = 52
STORY = "story Dispatch {day}\n" + "The line held for another day, at a price. " * 20 + "\nend"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, closing(Club(Path(scratch), drawing=True)) as club:
        club.create(text=starter_text("marches", referee="ref@club.example"))
        for army in range(ARMIES):
            club.enlist(f"p{army}", f"Army {army}", f"Force {army}")
        club.does("ref", "start")
        welcomes = [club.mail(f"p{army}")[0] for army in range(ARMIES)]
        for day in range(7 * WEEKS):
            for army in range(day % 2, ARMIES, 2):
                club.write(f"p{army}", STORY.format(day=day), answering=welcomes[army])
            club.wait(days=1)
        digests = len(club.mail("p0", ", week "))
        with club.app.database.reading() as connection:
            mails = connection.scalar(select(func.count()).select_from(tables.inbox))
            pictures = sum(len(row[-1]) for row in connection.execute(select(tables.pictures)))
        club.close()
        size = (club.home / "fieldpost.db").stat().st_size
    print(f"After {mails:,} mails and {digests} digests: {size / 1e6:.1f} MB ({pictures / 1e6:.1f} MB of pictures)")


if __name__ == "__main__":
    main()
