"""One typed line at a time. The lines are invented, and their answers model-labelled."""

import pytest

from engine.core.actions import ActFor, Approve, Away, DisputeReport, Join, Move, ReportResult, Rule, Status
from engine.core.days import Day
from engine.core.orders.requests import Confirm
from engine.node.actions import Deploy
from parser.english.sentences import read_line
from parser.readings import Mistake


def each(text):
    return pytest.mark.parametrize(
        "line", [line.strip() for line in text.replace("\n", "|").split("|") if line.strip()]
    )


@each("""move Spear to Karsk | MOVE Spear TO Karsk | Move Spear to Karsk. | move   Spear\tto  Karsk
    Móve Spear to Karsk | Ｍｏｖｅ Spear to Karsk | - move Spear to Karsk | • move Spear to Karsk | *move Spear to Karsk
    1. move Spear to Karsk | 2) move Spear to Karsk | 3 - move Spear to Karsk | a. move Spear to Karsk
    Please move Spear to Karsk | Please, move Spear to Karsk | move Spear to Karsk please | move: Spear to Karsk
    move Spear to Karsk, thanks! | move Spear to Karsk :) | move Spear to Karsk 👍 | **move Spear to Karsk**
    Ok, and then move Spear to Karsk | Hi Sam, move Spear to Karsk""")
def test_what_people_put_around_an_order_makes_no_difference(line):
    assert read_line(line) == Move("Spear", "Karsk")


@each("""approve | approved | I approve | APPROVED!! | Approve, good game! | Approved - gg | approve gg | Approve👍
    👍 approve | Yes I approve. | I approve of the result | I approve this report | Thanks! I approve | Hi, approve
    Approved, thanks Bob | Approve. That tank was brutal. | _approve_""")
def test_an_approval_has_natural_twins(line):
    assert read_line(line) == Approve(None)


@each("""report win | I won | We won! | I have won | I’ve won | Report: win | report a win | report victory
    I won by 10 points | I won the battle | Good game! I won | I won, what a finish!
    As promised: I won""")
def test_a_win_has_natural_twins(line):
    assert read_line(line) == ReportResult(None, "win", None)


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("I lost :(", ReportResult(None, "loss", None)),
        ("I won 3-1", ReportResult(None, "win", None, (3, 1))),
        ("I won 45 to 30", ReportResult(None, "win", None, (45, 30))),
        ("I won by 45 to 30", ReportResult(None, "win", None, (45, 30))),
        ("report battle 2 win total 1500-800", ReportResult(2, "win", "total", (1500, 800))),
        ("I lost, 30–45, battle 2", ReportResult(2, "loss", None, (30, 45))),
        ("rule battle 2 Rust Host wins 45-30", Rule(2, "Rust Host", None, (45, 30))),
        ("rule draw 10-10", Rule(None, None, None, (10, 10))),
        ("It's a draw", ReportResult(None, "draw", None)),
        ("report #3 loss", ReportResult(3, "loss", None)),
        ("I won battle 3", ReportResult(3, "win", None)),
        ("report total win", ReportResult(None, "win", "total")),
        ("approve battle 3, good game", Approve(3)),
        ("Confirm. See you Tuesday", Confirm()),
        ("Approved - #2", Approve(2)),
        ("I won, battle 2", ReportResult(2, "win", None)),
        ('join ford as "Boys Playing Dead"', Join("ford", '"Boys Playing Dead"')),
        ("1 status", Status()),
        ("deploy Lance at Karsk", Deploy("Lance", "Karsk")),
        ("deploy Men at Arms to Karsk", Deploy("Men at Arms", "Karsk")),
        ("rule battle 2 Rust Host won", Rule(2, "Rust Host", None)),
        ("dispute I didn't lose", DisputeReport(None, "I didn't lose")),
        ("Dispute #2: was it not a draw, if anything?", DisputeReport(2, "was it not a draw, if anything?")),
        ("move Alpha Toronto to Karsk", Move("Alpha Toronto", "Karsk")),
        ("move Why Me? to Castle If Only", Move("Why Me?", "Castle If Only")),
        ('move "Now if ever" to "Why Not?"', Move('"Now if ever"', '"Why Not?"')),
        ("join ford as Boys Playing Dead, playing Orks.", Join("ford", "Boys Playing Dead", "Orks")),
        ("as Rust: Host: approve", ActFor("Rust: Host", order=Approve(None), text="approve")),
    ],
)
def test_an_order_gives_its_action(line, action):
    assert read_line(line) == action


@pytest.mark.parametrize(
    "name", ["Who Goes There?", "Onward!", "Rust Host 🔥", "Yes Please", "The 501st", "Don't Move", "Road to Ruin"]
)
@pytest.mark.parametrize("form", ["join ford as {}", "create force {}", "copy force A as {}", "split 500 from A as {}"])
def test_a_new_name_may_say_anything(form, name):
    action = read_line(form.format(name))
    assert name == (action.army if isinstance(action, Join) else action.name)


@pytest.mark.parametrize("noun", ["force", "battleforce"])
def test_a_new_forces_name_may_hold_an_as(noun):
    assert read_line(f"create {noun} Win as One").name == "Win as One"


@each("2000 | 2,000 | 2.000 | 2 000 | 2000pts | 2,000 points")
def test_a_number_may_be_written_in_many_ways(line):
    assert read_line(f"land {line} from Fleet on C2").points == 2000


@each("""approve? | approve ? | approve? :) | approve❓ | Should I approve? | I won? | dispute? | dispute battle 3?
    move Spear to Karsk? | Can I move Spear to Karsk? | as Rust Host: approve? | resign?! | I won, right?
    I dispute that? | Casualties?""")
def test_a_question_is_reported_and_never_run(line):
    assert read_line(line) == "question"


@each("""I don't approve | I do not approve this | Not approved | I don’t dispute it | Do NOT move Spear to Karsk
    please don't start | I'm not ready | never resign | I can't approve""")
def test_a_negation_is_reported_and_never_run(line):
    assert read_line(line) == "negation"


@each("""approve if he agrees | approve, but only the result | Approve when you can | approve maybe | I won, I think
    I won. Just kidding | I won, or was it a draw | dispute if he says win | move Spear to Karsk if it is empty
    move Spear to Karsk (if empty) | join ford as Rust Host if there is room | create force Spear if I have the points
    Approve, assuming he agrees | Confirm, but wait a day | on Friday: move Spear to Karsk unless it is held
    Approve and I will buy you a pint | I lost, according to him | Approve, I mean battle 2""")
def test_a_condition_is_reported_and_never_run(line):
    assert read_line(line) == "condition"


@each("""I'd like to move Spear to Karsk | Could you move Spear to Karsk | I'll move Spear to Karsk | Maybe approve
    If he agrees, approve | I agree | Draw! | I won against Bob | #3 approve | On Friday move Spear to Karsk
    as Rust Host, approve | I aprove""")
def test_an_order_that_is_only_talked_about_is_reported_and_never_run(line):
    assert read_line(line) == "roundabout"


@each('«approve» | «move Spear to | approve» | "approve" | “I won” | <<approve>> | - «status»')
def test_a_line_with_our_marks_is_never_run(line):
    assert read_line(line) == "marked"


@each("""Hi all | Thanks | Best regards | Max | Stan | Lisa | Randy | Sorry for the delay | Disputes are dull
    I won't be there | I won the raffle | I lost my dice | Help is on the way | List attached | Check this out
    Join us for a pint | Cheers, Stan
    Copy that | Rule 12 says otherwise | Casualties were heavy | Losses were heavy | Roster looks good | Stand by
    Move on, nothing to see | Start time is 7 | Campaign is great | Say hi to Bob | On Friday: pub | Follow me
    Random question: who is in? | Ready when you are | Report to follow | Dispute resolution is slow | More to come
    Love the map | It was a great game | We are at the club on Tuesday | As if! | Status report | Give my love to Al""")
def test_chat_is_no_error(line):
    assert read_line(line) == "chat"


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("mvoe Spear to Karsk", "move Spear to Karsk"),
        ("aprove", "approve"),
        ("spprove", "approve"),
        ("dipsute it was a draw", "dispute it was a draw"),
        ("stauts", "status"),
        ("hlep", "help"),
        ("creat force Spear", "create force Spear"),
    ],
)
def test_a_misspelt_verb_is_an_error_with_a_suggestion(line, meant):
    mistake = read_line(line)
    assert (mistake.reason, mistake.facts["meant"]) == ("misspelt", meant)


@each("""move Spear Karsk | deploy Spear | report | join ford | land Fleet on C2 | stand with everything | drop 2
    give Rust Host 10 ap | attack D2 from C2 | approve and move Spear to Karsk | status, map | away until soon""")
def test_a_broken_order_is_an_error(line):
    assert isinstance(read_line(line), Mistake)


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("2027-03-04.", Day(year=2027, month=3, day=4)),
        ("Friday please", Day(weekday=4)),
        ("Thurs.", Day(weekday=3)),
        ("the 14th of March", Day(day=14, month=3)),
        ("Sept 3, 2027", Day(year=2027, month=9, day=3)),
        ("tomorrow", Day()),
    ],
)
def test_a_date_is_iso_a_weekday_or_has_its_month_in_words(typed, day):
    assert read_line(f"away until {typed}") == Away(day)


@each("away until 3/4 | away until 3.4.2027 | on 3/4: move Spear to Karsk")
def test_a_date_in_figures_is_refused_as_ambiguous(line):
    assert read_line(line).reason == "ambiguous_date"
