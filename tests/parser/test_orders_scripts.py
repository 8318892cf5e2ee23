"""Whole mails as scripts: blocks, lists, wrapped lines, the Subject and attached files."""

import json
import re
import textwrap
from pathlib import Path

import pytest

from parser.mail.machines import weigh_hint
from parser.mail.model import SENTINEL
from parser.mail.reader import read_mail
from parser.orders.script import script_of_mail, script_of_text
from parser.rosters.reader import read_roster
from tests.support.club import compose

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "mail" / "answers.json").read_text())["answers"]
MOVE = "move Spear to Karsk"
LISTS = ["app", "battlescribe", "new-recruit", "new-recruit-tournament", "old-world", "typed"]


def script(text, **options):
    return script_of_mail(read_mail(compose("ann", text, **options)))


def plain(lines):
    return [re.sub(r"\W", "", line.lower()) for line in lines]


@pytest.mark.parametrize("name", ANSWERS)
def test_each_sample_mail_gives_its_orders(name):
    mail, answer = read_mail((HERE / "mail" / name).read_bytes()), ANSWERS[name]
    found = script_of_mail(mail)
    mail = weigh_hint(mail, has_exact_order=bool(found.orders))
    assert mail.kind == answer.get("kind", mail.kind)
    assert len(found.orders) == len(answer["orders"])
    assert all(wanted in typed for wanted, typed in zip(plain(answer["orders"]), plain(found.orders), strict=True))
    assert set(answer.get("skipped", [])) <= set(found.skipped)


@pytest.mark.parametrize("width", [1000, 76, 72])
@pytest.mark.parametrize("ending", ["end\n", "End.\n", "\n", ""])
@pytest.mark.parametrize("name", LISTS)
def test_a_pasted_list_is_read_whole_and_the_order_below_it_is_kept(name, ending, width):
    text = (HERE / "rosters" / f"{name}.txt").read_text()
    wrapped = "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.splitlines())
    found = script(f"Hi Sam,\n\ncreate force Spear\n{wrapped}\n{ending}{MOVE}\n\nCheers\nAnn")
    assert found.orders == ["create force Spear", MOVE]
    assert [unit.points for unit in found.statements[0].action.units] == [u.points for u in read_roster(text).units]
    assert found.statements[0].unclosed == ("nd" not in ending)


def test_a_typed_unit_that_a_client_wrapped_is_one_unit():
    unit = "Troops: Scrap Mob, 10 with wrenches and torches, banner, horn, spare wheels and a cart, 160"
    for width in range(70, 79):
        units = (
            script(f"create force Spear\n{textwrap.fill(unit, width)}\nHQ: Baron, 90\nend").statements[0].action.units
        )
        assert [(unit.name, unit.points) for unit in units] == [("Scrap Mob", 160), ("Baron", 90)]


def test_a_unit_named_like_an_order_does_not_end_a_list_that_has_no_end():
    found = script(f"create force Spear\nHQ: Baron, 90\nAttack Bike, 60\nRoster Keeper, 20\nRule Lawyer, 10\n{MOVE}")
    assert (found.orders, len(found.statements[0].action.units)) == (["create force Spear", MOVE], 4)


@pytest.mark.parametrize("body", ["create force Spear", "create force Spear\nend", "create force Spear\nMy 2nd try!"])
def test_an_attached_list_goes_to_the_order_that_has_none_pasted(body):
    found = script(f"{body}\n{MOVE}", files={"list.txt": b"HQ: Baron, 90"})
    assert (found.orders, found.statements[0].action.units[0].points) == (["create force Spear", MOVE], 90)


def test_a_closed_block_may_say_anything():
    lines = ("My advice:", "resign", "approve?", MOVE, "The end is near")
    found = script("\n".join(["say to Rust Host", *lines, "end", "status"]))
    assert (found.orders, found.statements[0].action.lines) == (["say to Rust Host", "status"], lines)


@pytest.mark.parametrize(
    "below",
    [
        MOVE,
        "mvoe Spear to Karsk",
        "I'll move Spear to Karsk",
        "don't move Spear to Karsk",
        "land Fleet on C2",
        f"{MOVE}\ncreate force Veil\nHQ: Baron, 90\nend",
        f"{MOVE}\ncreat force Veil\nHQ: Baron, 90\nend",
        f"{MOVE}\nDescribe the spear.\nRusty\nend",
        f"{MOVE}\nsay to all\nHello\nend",
    ],
)
def test_a_message_with_no_end_never_posts_the_orders_below_it(below):
    found = script(f"say to Rust Host\nA truce?\n{below}")
    assert found.statements[0].action.lines == ("A truce?",)
    assert below.splitlines()[0] in found.orders + found.skipped


def test_a_message_may_stand_on_one_line():
    found = script(f"say to Rust Host: a truce? Thanks!\n{MOVE}")
    assert (found.statements[0].action.lines, found.orders[1]) == (("a truce? Thanks!",), MOVE)


@pytest.mark.parametrize("line", ["Story of my life!", "Story time", "Describe it better next time, please."])
def test_chat_that_opens_like_a_story_publishes_nothing(line):
    found = script(f"{line}\nSee you\n{MOVE}")
    assert (found.orders, found.skipped) == ([MOVE], [line])


@pytest.mark.parametrize(
    ("text", "tail"),
    [
        ("We argued over the last objective for a good while and he seems to think\nI won", "I won"),
        ("dispute he moved that tank twice in turn four and then expected me just to\napprove", "approve"),
    ],
)
def test_the_wrapped_tail_of_a_sentence_is_reported_and_not_run(text, tail):
    assert tail in script(text).skipped and tail not in script(text).orders


def test_a_condition_that_was_wrapped_off_an_order_still_stops_it():
    found = script("move The Emperor's Own Seventeenth Armoured Regiment to the Road to Ruin\nif it is empty")
    assert not found.orders and len(found.skipped) == 1


def test_the_subject_counts_only_in_a_new_mail_whose_body_has_no_orders():
    assert script("Thanks", subject="Status").orders == ["Status"]
    assert script("Thanks", subject="Re: status").orders == []
    both = script(MOVE, subject="resign")
    assert (both.orders, both.skipped) == ([MOVE], ["resign"])


def test_a_list_may_stand_under_a_subject_that_creates_the_force():
    assert len(script("HQ: Baron, 90\nMob, 60", subject="create force Spear").statements[0].action.units) == 2


def test_an_attached_file_counts_only_when_the_body_has_no_orders_and_the_mail_is_no_forward():
    files = {"orders.txt": MOVE.encode()}
    assert script("See attached", files=files).orders == [MOVE]
    assert script("See attached", files=files, subject="Re: Battle 3").orders == [MOVE]
    for found in script("status", files=files), script("FYI", files=files, subject="Fwd: orders"):
        assert MOVE not in found.orders and found.skipped == [MOVE]


def test_text_from_the_console_may_have_a_byte_order_mark_and_any_line_ends():
    assert script_of_text(f"\ufeff{MOVE}\r\nstatus\rmap").orders == [MOVE, "status", "map"]


@pytest.mark.parametrize("bullet", ["§  ", "o\t", "Ø ", "ü ", "\uf0b7\t", "● ", "➢ ", "■"])
def test_a_word_processors_bullet_is_no_part_of_an_order(bullet):
    assert script(bullet + MOVE).statements[0].action == script(MOVE).statements[0].action


@pytest.mark.parametrize("prefix", ["", "> "])
def test_an_order_typed_inside_our_own_mail_is_reported_and_our_words_are_not(prefix):
    wrapped = ["Tell us within three days whether that is right, and if it is, then just", "approve"]
    quote = [f"{SENTINEL} Battle 3", "It awaits your answer.", MOVE, "«resign»", *wrapped]
    found = script("status\n\n" + "\n".join(prefix + line for line in quote))
    assert (found.orders, found.skipped) == (["status"], [MOVE])
