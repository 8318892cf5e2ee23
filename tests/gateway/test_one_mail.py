"""One mail for one event."""

import pytest

from tests.support.club import ROSTER, compose
from tests.support.publishing import files_of, open_war


def mails_caused(club, who, text):
    raw = compose(who, text, answering=club.mail(who)[-1])
    return [mail for mail in club.deliver(raw) if mail.to.startswith(who)]


def test_joining_sends_one_mail_which_has_the_welcome(club):
    club.create().does("ref", "invite ann@players.example")
    (answer,) = mails_caused(club, "ann", "join ford as Rust Host")
    assert answer.subject.startswith("Re:") and "«create force" in answer and "The rules of this campaign" in answer


def test_the_welcome_knows_of_the_orders_below_the_join(club):
    club.create().does("ref", "invite ann@players.example")
    (answer,) = mails_caused(club, "ann", f"join ford as Rust Host\ncreate force Spear\n{ROSTER}\nend")
    assert "The rules of this campaign" in answer and "To raise a battleforce" not in answer


@pytest.mark.parametrize(("order", "file"), [("map", "map.png"), ("digest", "map.png"), ("post battle 1", ".txt")])
def test_what_is_drawn_on_request_is_its_own_answer(make_club, order, file):
    club = open_war(make_club(drawing=True))
    (answer,) = mails_caused(club, "ann", order)
    assert answer.subject.startswith("Re:") and any(name.endswith(file) for name in files_of(answer))
    before = len(club.mail())
    assert "follows in a message" in club.does("ann", order) and len(club.mail()) == before + 1
    assert len(mails_caused(club, "bo", f"{order}\nstandings")) == 2


def test_whoever_settles_a_battle_reads_the_result_in_their_confirmation(club):
    open_war(club).does("ann", "I won")
    (answer,) = mails_caused(club, "bo", "approve")
    assert "Rust Host beat you" in answer and "retreated to" in answer


@pytest.mark.parametrize("order", ["pause", "pause\nresume", "award 1 vp to Rust Host"])
def test_a_referee_gets_no_notice_of_their_own_act(club, order):
    open_war(club)
    assert len(mails_caused(club, "ref", order)) == 1


def test_a_pairing_stays_a_mail_of_its_own(club):
    assert len(open_war(club).mail("ann", "Battle 1:")) == 1
