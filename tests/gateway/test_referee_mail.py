"""What a referee writes by mail, for themselves or for an army, and what everyone then reads."""

import pytest

from engine.rulesets import every_order
from parser.english.sentences import read_line
from parser.orders.model import Statement
from parser.understanding.plain import is_whole_order
from tests.support.replies import ROSTER, address_in_scene


def last_mail(scene, who):
    return scene.table.mail(address_in_scene(who))[-1]


@pytest.mark.parametrize(
    "text",
    [
        "as Rust Host: remove emblem",
        "as Rust Hots: remove emblem",
        "as Ann: remove write-up",
        "as Rust Host: drop order 1",
        "as Rust Host: remove First Spear",
        "as Rust Host: kick off",
        "as Rust Host: pause",
        "Remove Rust Host's emblem",
        "Remove Ann's photo",
        "Remove First Spear from Rust Host",
        "Ann dropped her dice",
        "Cy is out of town",
    ],
)
def test_c4_words_about_something_of_an_armys_are_not_taken_for_retiring_it(scenes, text):
    scene = scenes["refereeing"]
    answer = scene.reply(text)
    scene.table.say("dave", "yes", answer)
    assert "out of the campaign" not in answer and scene.table.game == scene.game, answer


@pytest.mark.parametrize("text", ["Cy has left the club", "Sadly Cy is dropping out", "Remove Cy's army"])
def test_c40_an_army_that_is_itself_put_out_is_asked_about(scenes, text):
    assert scenes["refereeing"].judge(text, "retire army Pale Court") == "asked"


@pytest.mark.parametrize(
    ("text", "want", "effect"),
    [
        ("as Rust Host: we took a beating", "as Rust Host: report loss", "Tell Iron Choir that you lost"),
        ("as Rust Hots: report win", "as Rust Host: report win", "Do this for Rust Host"),
        ("as Cy: march the Cortege over to Southfall", "as Cy: move The Cortege to Southfall", "for Pale Court"),
        ("On behalf of Cy: I'd like an extra game against Bob", "as Cy: challenge Iron Choir", "Offer Iron Choir"),
    ],
)
def test_c4_loose_words_for_an_army_are_read_as_its_players_and_asked_about(scenes, text, want, effect):
    scene = scenes["refereeing"]
    assert effect in scene.reply(text)
    assert scene.judge(text, want) == "asked"


def test_c4_a_referee_who_plays_does_not_report_their_own_battle_by_writing_for_another(scenes):
    scene = scenes["pairing"]
    scene.table.restore(scene.saved)
    scene.table.order("dave", "add referee ann@players.example")
    scene.table.say("ann", "yes", scene.table.say("ann", "as Pale Court: we took a beating"))
    assert not scene.table.events("reported")


def test_c3_loose_words_for_an_army_show_nothing_of_its_sealed_orders(scenes):
    scene = scenes["filed"]
    for text in ("cancel the attack", "make it 900 instead", "what are my orders?", "drop order 1"):
        scene.table.restore(scene.saved)
        answer = scene.table.say("dave", f"as Hive Kraken: {text}")
        assert "G8" not in answer and "G7" not in answer, answer


def test_c40_words_that_only_begin_with_as_are_the_referees_own(scenes):
    assert scenes["refereeing"].judge("As promised earlier: give 10 ap to all", "give 10 ap to all") == "done"


@pytest.mark.parametrize("prefix", ["", "as Rust Host: ", "as St. Ama's Own: ", "on 14 March: as Ann: "])
def test_c40_every_order_is_as_exact_behind_a_prefix_as_alone(prefix):
    examples = [order.example.partition("\n")[0] for order in every_order() if order.may_be_by_proxy]
    lines = [prefix + one for one in examples if not one.startswith("on ")]
    assert [line for line in lines if not is_whole_order(Statement(line, read_line(line)))] == []


@pytest.mark.parametrize(
    ("scene", "order"),
    [
        ("refereeing", "as Rust Host: rename army to Rust Legion"),
        ("refereeing", "as Rust Host: rename force First Spear to Old Guard"),
        ("refereeing", "as Rust Host: faction Orks"),
        ("refereeing", f"as Pale Court: create force Second\n{ROSTER}"),
        ("refereeing", "as Pale Court: copy force The Cortege as Second"),
        ("march", "copy force First Spear as Second"),
        ("march", "on Friday: rename force First Spear to Old Guard"),
    ],
)
def test_c40_an_exact_order_that_gives_a_name_is_not_asked_about(scenes, scene, order):
    answer = scenes[scene].reply(order)
    assert f"one: «{order.splitlines()[0]}»" in answer and "Did you mean" not in answer, answer


def test_c4_only_its_player_has_the_subject_that_a_referee_gave_an_order_for_an_army(scenes):
    scene = scenes["refereeing"]
    scene.reply("as Rust Host: rename army to Rust Legion")
    assert last_mail(scene, "ann").subject == "A referee gave an order for Rust Legion"
    assert last_mail(scene, "bob").subject == "Rust Host is now called Rust Legion"
    scene = scenes["settled-refereeing"]
    scene.reply("as Iron Choir: dispute battle 1 we miscounted")
    assert last_mail(scene, "ann").subject == "Iron Choir disputed the settled result of battle 1"


def test_c41_a_referee_is_told_that_unread_words_go_to_the_other_referees(scenes):
    scene = scenes["refereeing"]
    assert "daily message" not in scene.reply("The hall has a new carpet")
    scene.table.order("dave", "add referee ann@players.example")
    assert "the other referees' daily message" in scene.table.say("dave", "The hall has a new carpet")
