"""One campaign that cannot be read stops no other's pages."""

import pytest

from tests.support.damage import ruin_column
from tests.support.load import open_a_battle
from tests.support.processes import at_console


@pytest.mark.parametrize("column", ["state", "events"])
def test_the_board_of_the_others_is_written_and_the_error_names_the_campaign(make_club, column):
    club = make_club('[board]\nfolder = "board"')
    for slug in ("first", "broken", "last"):
        club.create("cup", top=f'slug = "{slug}"')
    backup = club.home / at_console(club, "backup").out.strip()
    ruin_column(club, "broken", column=column)
    for words, folder in ((["tick"], "board"), (["publish", "--out", club.home / "out"], "out")):
        status, _, err = at_console(club, *words)
        assert status == 1 and "The campaign broken cannot be read" in err and "fault of its own" not in err
        front = (club.home / folder / "index.html").read_text()
        assert [slug for slug in ("first", "broken", "last") if f"{slug}/" in front] == ["first", "last"]
        assert (club.home / folder / "last" / "index.html").exists()
    club.close()
    at_console(club, "restore", backup)
    assert at_console(club, "tick").status == 0 and (club.home / "board" / "broken" / "index.html").exists()


def test_a_result_that_cannot_be_read_stops_no_board_and_its_campaign_is_named(club, caplog):
    open_a_battle(club).does("ann", "report loss")
    ruin_column(club, "ford", "merits", "document")
    assert at_console(club, "publish", "--out", club.home / "out").status == 0 and "campaign ford" in caplog.text
    assert "ford cannot be read" in at_console(club, "doctor").out
