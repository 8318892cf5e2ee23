"""The start mail, the turn sheet and the turn report show the map."""

import pytest

from gateway.publishing import deliveries, pictures
from tests.support.publishing import files_of, html_of


@pytest.fixture
def mustered(make_club):
    club = make_club(drawing=True).create("twins")
    club.enlist("ann", "Amber")
    club.enlist("bo", "Bronze")
    club.mail()
    return club


def test_each_state_is_drawn_once_for_all_its_readers_and_with_no_lock_held(mustered, monkeypatch):
    club, drawn, draw = mustered, [], pictures.draw

    def noting(subject, style):
        with club.app.database.writing():  # it would wait for ever on a lock of its own caller
            drawn.append(subject)
        return draw(subject, style)

    monkeypatch.setattr(pictures, "draw", noting)
    club.does("ref", "start")
    club.does("ann", "land 1000 from Amber Fleet on C2\nready")
    club.does("bo", "ready")
    mails = [club.mail(*which)[0] for which in (("ann", "has begun"), ("bo", "has begun"), ("ref", "Done: start"))]
    mails += [club.mail(who, "Turn 1 is over")[0] for who in ("ann", "bo", "ref")]
    maps = [files_of(mail)["twins-map.png"] for mail in mails]
    assert all('src="cid:twins-map.png"' in html_of(mail) and b"X-Fieldpost" not in mail.raw for mail in mails)
    assert maps[0].startswith(b"\x89PNG") and len(set(maps[:3])) == len(set(maps[3:])) == 1 and maps[0] != maps[3]
    assert len([scene for scene in drawn if not scene.is_cropped]) == 2


def test_a_mail_goes_out_whole_when_its_map_cannot_be_drawn(mustered, monkeypatch):
    tries = []
    monkeypatch.setattr(deliveries, "compile_edition", lambda *_: tries.append(1) or 1 / 0)
    mustered.does("ref", "start")
    sheet = mustered.mail("ann", "Turn 1")[0]
    assert "Amber Fleet has" in sheet and "cid:" not in html_of(sheet) and not files_of(sheet) and len(tries) == 3, (
        "the board, and two fronts"
    )


def test_each_player_has_their_own_front_on_the_sheet_and_with_the_map(mustered):
    mustered.does("ref", "start")
    fronts = [files_of(mustered.mail(who, "Turn 1: your")[0])["twins-front.png"] for who in ("ann", "bo")]
    mustered.does("ann", "map")
    answer = mustered.mail("ann", "The map")[0]
    assert fronts[0] != fronts[1] and files_of(answer)["twins-front.png"] == fronts[0]
    assert html_of(answer).index("cid:twins-front.png") < html_of(answer).index("cid:twins-map.png")


def test_on_a_large_node_map_a_player_is_shown_their_own_part(make_club):
    road = "".join(f'[[nodes]]\nname = "Mile {n}"\nlinks = ["{f"Mile {n - 1}" if n else "Ford"}"]\n' for n in range(60))
    club = make_club(drawing=True).create(more=road)
    club.enlist("ann", "Rust Host", "Spear")
    club.enlist("bo", "Pale Court", "Veil")
    club.does("ref", "start")
    assert list(files_of(club.mail("ann", "has begun")[0])) == ["ford-front.png"]
