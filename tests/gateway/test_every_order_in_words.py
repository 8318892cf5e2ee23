"""Every order can be given in plain words (C40). The cases are in `every_order.toml`."""

import tomllib
from pathlib import Path

import pytest
from sqlalchemy import select

from engine.rulesets import declaration_of, every_order
from gateway.storage import tables
from parser.english.interpreter.frames import frames
from parser.english.sentences import action_of
from tests.support.photos import logo, photo
from tests.support.replies import CASES, cases_in

ORDERS = tomllib.loads(Path(__file__).with_name("every_order.toml").read_text())["case"]
WITH_A_PICTURE = [
    ("emblem", "Please use this as our emblem", logo()),
    ("emblem", "Here's my new badge attached", logo()),
    ("add photos to battle 1", "Here are some pics from our game", photo(size=(800, 600))),
    ("add photos to battle 1", "A photo of battle 1", photo(size=(800, 600))),
]
ONLY_IN_EXACT_WORDS = {
    "campaign": "the campaign is known from the mail that is answered, or from its name in a sentence",
    "check": "a dry run is for trying out exact orders, and a sentence in doubt is asked about anyway",
    "create campaign": "the attached file is the order, and there is no campaign yet to read words against",
    "update campaign": "the attached file is the order",
}


def outcome(scene):
    """The game, its journal, what is known of people, and who else has been written to."""
    table, kept = scene.table, (tables.people, tables.identities, tables.members)
    with table.app.database.reading() as connection:
        people = [sorted(map(str, connection.execute(select(one)))) for one in kept]
    return table.game, table.events(), people, sorted(mail.to for mail in table.mail() if mail.to != scene.mail.to)


def is_a_question(answer):
    return answer is not None and "Did you mean this?" in answer


def sentences(kind):
    return [pytest.param(case, text, id=text[:50]) for case in ORDERS for text in case.get(kind, ())]


def after_the_exact_order(scene, want):
    answer = scene.reply(want)
    if declaration_of(type(action_of(want))).drastic:
        scene.table.say(scene.who, "confirm", answer)
    return outcome(scene)


@pytest.mark.parametrize(("case", "text"), sentences("done"))
def test_c40_a_plain_sentence_is_carried_out(scenes, case, text):
    scene = scenes[case["scene"]]
    assert scene.judge(text, case["want"]) == "done", scene.reply(text).text


@pytest.mark.parametrize(("case", "text"), sentences("asked"))
def test_c40_a_less_plain_one_is_asked_about_in_the_games_words(scenes, case, text):
    scene = scenes[case["scene"]]
    scene.table.restore(scene.saved)
    before, wanted = outcome(scene), after_the_exact_order(scene, case["want"])
    question = scene.reply(text)
    assert outcome(scene) == before != wanted, question.text
    assert is_a_question(question) and "Give the order" not in question, question.text
    scene.table.say(scene.who, "yes", question)
    assert outcome(scene) == wanted, question.text


@pytest.mark.parametrize("case", ORDERS, ids=lambda case: case["miss"])
def test_c40_a_near_miss_changes_nothing(scenes, case):
    scene = scenes[case["scene"]]
    scene.table.restore(scene.saved)
    before = outcome(scene)[:3]
    answer = scene.reply(case["miss"])
    assert outcome(scene)[:3] == before, answer


@pytest.mark.parametrize(("want", "text", "picture"), WITH_A_PICTURE, ids=[text for _, text, _ in WITH_A_PICTURE])
def test_c40_words_say_what_a_picture_is_for(scenes, want, text, picture):
    scene, table = scenes["settled"], scenes["settled"].table
    assert not is_a_question(scene.reply(text))
    table.restore(scene.saved)
    table.write("ann", want, answering=scene.mail, files={"picture.jpg": picture})
    wanted = table.game, table.events()[-1]
    table.restore(scene.saved)
    question = table.write("ann", text, answering=scene.mail, files={"picture.jpg": picture})
    assert (table.game, table.events()[-1]) != wanted
    table.say("ann", "yes", question)
    assert (table.game, table.events()[-1]) == wanted, question.text


@pytest.mark.parametrize("text", ["I'll stand", "We hold our ground!", "Fall back to F6"])
def test_h29_an_answer_to_an_attack_that_comes_too_late_is_told_so(scenes, text):
    scene = scenes["too-late"]
    answer = scene.reply(text)
    assert "answers step" in answer and scene.table.game == scene.game, answer


@pytest.mark.parametrize(
    ("scene", "text", "want"),
    [
        ("report", "I challenge Ann's result", "dispute"),
        ("refereeing", "He will put Plainsong at Southfall", None),
        ("march", "My colour was purple", None),
        ("march", "Please rename my army to St. Ama's Own", "rename army to St. Ama's Own"),
        ("march", "Change my colour to red and First Spear to Southfall", "colour red\nmove First Spear to Southfall"),
        ("pairing", "We've agreed on Thursday. He cancelled.", None),
    ],
)
def test_a_cue_does_not_take_words_that_mean_something_else(scenes, scene, text, want):
    assert scenes[scene].judge(text, want) not in ("wrong", "missed")


def test_two_cues_in_a_sentence_are_two_orders(scenes):
    text, want = "Shut Southfall and give Tallow to Ann", "close Southfall\nhand Tallow to Rust Host"
    assert scenes["refereeing"].judge(text, want) == "done"


def test_every_frame_is_of_a_declared_order():
    assert {frame.title for frame in frames()} <= {order.title for order in every_order()}


def test_every_order_has_a_case_in_plain_words():
    wants = [case["want"] for case in ORDERS] + [want for want, _, _ in WITH_A_PICTURE]
    for case in (case for file in CASES.glob("*.jsonl") for case in cases_in(file)):
        wants += [case["want"]] if isinstance(case["want"], str) else case["want"] or []
    covered = {type(action_of(line)) for want in wants for line in want.splitlines()}
    assert {order.title for order in every_order() if order.action not in covered} == set(ONLY_IN_EXACT_WORDS)
