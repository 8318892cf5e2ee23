"""Taking back one's last message (C35)."""

import pytest
from sqlalchemy import update

from gateway.orders.options import options_of
from gateway.publishing.digests import sources_of
from gateway.storage import campaigns, tables
from gateway.storage.records import public_record
from tests.support.club import ROSTER, address_of
from tests.support.hex_table import HexTable
from tests.support.stories import (
    TWO_REFEREES,
    battle_status,
    battles,
    begin,
    career,
    clash,
    deadline,
    figures,
    last_mail,
    muster,
    told,
    where,
)


def stands(club, who, why):
    before = club.state
    answer = club.is_refused(who, "undo", "C35")
    assert why in answer and ("«rollback to N»" if who == "ref" else "«say to referee»") in answer.replace("\xa0", " ")
    assert club.state == before


def test_c35_the_whole_last_message_goes_and_questions_and_refusals_do_not_count(make_club, database):
    club = make_club(database)
    begin(club)
    club.does("ann", "move Spear to Cross")
    before = club.state
    club.does("ann", f"move Spear to Ruin\ncreate force Shield\n{ROSTER}\nend\nstory Dust\nIt blew.\nend")
    club.does("ann", "status")
    club.is_refused("ann", "move Spear to Moon")
    answer = club.does("ann", "undo").replace("\xa0", " ")
    assert club.state == before
    assert "Spear marched from Cross to Ruin" in answer and "Dust" in answer
    assert club.does("bo", "history").count("(void)") == 3
    with club.app.database.reading() as connection:
        news = sources_of(club.app, connection, campaigns.named(connection, "cross"), club.campaign).records()
    kinds = [event.kind for record in news for event in record.events]
    assert "story" not in kinds and kinds.count("moved") == 1 and kinds[-1] == "undid"


def test_c35_a_second_undo_neither_redoes_nor_goes_further_back(club):
    begin(club)
    club.does("ann", "move Spear to Cross")
    club.does("ann", "move Spear to Ruin")
    club.does("ann", "undo\nmove Spear to Gate")
    club.does("ann", "undo")
    assert where(club, "Spear") == "Cross"
    stands(club, "ann", "already taken back")


def test_c35_below_other_orders_it_takes_those_back_and_it_is_no_part_of_a_dry_run(club):
    begin(club)
    club.does("ann", "move Spear to Cross")
    club.is_refused("ann", "check\nundo")
    club.does("ann", "move Spear to Ruin\nundo")
    assert where(club, "Spear") == "Cross"


def test_c35_others_orders_and_dice_and_income_stay_and_a_rollback_does_not_bring_it_back(club):
    begin(club, 4)
    club.does("ann", "move Spear to Mill")
    club.does("cy", "move Hymn to Cross")
    club.dice.append(2)
    club.does("di", "move Ember to Cross")
    club.wait(days=1)
    between, fight, rolls, others = (
        club.campaign.last_entry,
        club.state["battles"],
        club.events("roll"),
        figures(club, "ap"),
    )
    club.does("ann", "undo")
    assert (where(club, "Spear"), club.state["battles"], club.events("roll")) == ("Karsk", fight, rolls)
    assert figures(club, "ap") == [others[1], *others[1:]] != others
    assert [ap["total"] for ap in club.events("ap") if ap["army"] == "Rust Host"][-1] == others[1]
    club.does("ref", f"rollback to {between}")
    assert (where(club, "Spear"), club.state["battles"]) == ("Karsk", fight)


def test_c35_undo_is_offered_only_after_what_it_can_take_back(club):
    begin(club)
    start = club.campaign.last_entry
    assert "«undo»" in club.does("ann", "move Spear to Mill")
    assert "«undo»" not in club.does("ann", "call me Ann Oake")
    assert "«undo»" not in club.does("ref", f"rollback to {start}")


def test_c35_two_people_undo_in_either_order(club):
    begin(club)
    before = club.state
    for first, second in ("ann", "bo"), ("bo", "ann"):
        club.does("ann", "move Spear to Mill")
        club.does("bo", "move Veil to Cross")
        club.does(first, "undo")
        club.does(second, "undo")
        assert club.state == before


def test_c35_a_roll_cannot_be_taken_back(club):
    clash(club)
    club.does("bo", "random")
    club.does("ann", "random")
    stands(club, "ann", "a die was rolled")
    stands(club, "bo", "someone else has acted on it")


@pytest.mark.parametrize("answer", ["approve", "dispute", "I won", "I lost"])
def test_c35_an_answered_report_stands(club, answer):
    clash(club)
    club.does("ann", "I won")
    club.does("bo", answer)
    stands(club, "ann", "someone else has acted on it")


def test_c35_a_move_stands_once_a_rival_has_taken_the_place_that_it_left(club):
    begin(club)
    club.does("ann", "move Spear to Cross")
    club.does("bo", "move Veil to Mill, Karsk")
    stands(club, "ann", "someone else has acted on it")


def test_c35_a_list_cannot_be_fielded_to_draw_out_the_opponents(club):
    clash(club)
    club.does("ann", "field\n1\nend")
    club.does("bo", "field\n2\nend")
    stands(club, "ann", "someone else has acted on it")


def test_c35_the_opponent_is_told_and_cannot_approve_a_report_that_is_gone(club):
    clash(club)
    due = deadline(club)
    club.reply("ann", "I won")
    club.reply("ann", "I won")  # changes nothing, so it is not the last message
    asked = club.mail("bo")[-1]
    club.reply("ann", "undo")
    assert (battle_status(club), deadline(club), told(club, "took back")) == ("open", due, ["bo"])
    assert "Rust Host reported battle 1" in last_mail(club, "bo", "took back")
    club.write("bo", "approve", answering=asked)
    assert battle_status(club) == "open"


def test_c35_a_report_that_comes_back_is_approved_only_by_someone_who_has_seen_it_since(club):
    clash(club)
    club.reply("ann", "I won")
    club.reply("ann", "we drew")
    asked = club.mail("bo")[-1]
    club.wait(days=club.campaign.setup.settings.answer_days / 2, hours=1)
    reminded = last_mail(club, "bo", "Reminder")
    club.does("ann", "undo")
    for stale in asked, reminded:
        assert "C14" in club.write("bo", "approve", answering=stale)
    club.write("bo", "approve", answering=last_mail(club, "bo", "took back"))
    assert figures(club, "wins") == [1, 0]


def test_c35_a_concession_takes_its_rating_and_ground_with_it(club):
    clash(club)
    before = club.state
    club.does("ann", "I lost")
    assert career(club, "bo") is not None
    club.does("ann", "undo")
    assert (club.state, career(club, "bo"), told(club, "took back")) == (before, None, ["bo"])


def test_c35_a_report_cannot_be_undone_past_the_deadline_that_it_stopped(club):
    clash(club)
    club.wait(days=13, hours=20)
    club.does("ann", "I won")
    club.wait(hours=5)
    stands(club, "ann", "a deadline or a scoring has passed")


def test_c35_nothing_is_undone_past_the_weeks_end(club):
    begin(club)
    club.does("ann", "move Spear to Cross")
    club.wait(days=7)
    stands(club, "ann", "a deadline or a scoring has passed")


def test_c35_words_cannot_be_unsaid(club):
    begin(club)
    club.does("ann", "say to Pale Court\nA truce?\nend")
    stands(club, "ann", "cannot be unsaid")
    assert "cannot be unsaid" in club.does("ann", "say to Pale Court\nComing!\nend\nmove Spear to Cross\nundo")
    assert (where(club, "Spear"), told(club, "took back")) == ("Karsk", [])


def test_c35_a_confirmed_resignation_is_one_message(club):
    clash(club)
    before = club.state
    club.reply("ann", "resign")
    club.reply("ann", "confirm")
    assert battles(club) == []
    club.reply("ann", "undo")
    assert (club.state, told(club, "took back")) == (before, ["bo", "ref"])


def test_c35_a_join_goes_and_a_later_one_stays(club):
    club.create("cup")
    club.enlist("ann", "Amber")
    club.enlist("bo", "Bronze")
    club.does("ann", "undo")
    assert figures(club, "name") == ["Bronze"]
    club.is_refused("ann", "undo", "C2")
    stands(club, "ref", "nothing to take back")


def test_c35_a_result_that_opened_the_next_round_stands(club):
    club.create("cup", settings="rounds = 3")
    club.enlist("ann", "Amber")
    club.enlist("bo", "Bronze")
    club.does("ref", "start")
    club.does("ann", "I won")
    club.does("bo", "approve")
    assert club.state["round"] == 2
    club.is_refused("bo", "undo", "C35")
    stands(club, "ann", "its next step")


def test_c35_a_referee_undoes_only_while_a_referee_and_never_a_rollback(club):
    begin(club, top=TWO_REFEREES)
    club.does("ref", "give 10 ap to all")
    club.does("ref", "undo")
    assert (figures(club, "ap"), told(club, "A referee took back")) == ([80, 80], ["ann", "bo"])
    club.does("ref", "add referee ann@players.example")
    club.does("ann", "give 5 ap to Pale Court")
    club.does("ref", "remove referee ann@players.example")
    club.is_refused("ann", "undo", "C4")
    club.does("bo", "move Veil to Cross")
    club.does("ref", f"rollback to {club.campaign.last_entry - 1}")
    stands(club, "ref", "rolled back")
    stands(club, "bo", "rolled back")


def test_c35_sealed_orders_are_taken_back_in_private_and_a_rivals_stay(club):
    table = HexTable(club, 3)
    club.does("ann", "land 1111 from Amber Fleet on C2")
    club.does("ann", "land 2222 from Amber Fleet on C3")
    club.does("bo", "land 3333 from Bronze Fleet on E2\nready")
    history, mails = club.does("cy", "history"), len(club.mail())
    club.does("ann", "undo")
    assert [mail.to for mail in club.mail()[mails:]] == [address_of("ann")]
    assert club.does("cy", "history") == history
    with club.app.database.reading() as connection:
        record = public_record(connection, campaigns.named(connection, "ridge"))
    assert b"land" not in record and b"@" not in record
    club.does("ann", "ready")
    club.does("cy", "ready")
    assert table.ground == {"C2": ("Amber", 1111), "E2": ("Bronze", 3333)}
    stands(club, "ann", "its next step")
    stands(club, "cy", "its next step")


def test_c35_what_was_ordered_before_causes_were_kept_stands(club):
    muster(club)
    with club.app.database.writing() as connection:
        connection.execute(update(tables.journal).values(cause=None, message=None))
    stands(club, "ann", "before the host upgraded")
    club.does("ann", f"create force Shield\n{ROSTER}\nend")
    club.does("ann", "undo")
    assert figures(club, "ap") == [80, 80]


def test_c35_it_is_among_the_options_only_while_it_would_be_accepted(club):
    def is_offered():
        with club.app.database.reading() as connection:
            (offered,) = options_of(club.app, connection, address_of("ann"), None)
        return "undo" in [option.example for option in offered.options]

    begin(club)
    assert not is_offered()
    club.does("ann", "move Spear to Cross")
    assert is_offered()
    club.does("ann", "undo")
    assert not is_offered()
