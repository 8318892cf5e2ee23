"""Whatever is typed, the interpreter answers rather than raises."""

import random

import pytest

from engine import steps
from engine.core.transition import Actor
from parser.english.interpreter.lexicon import senses
from parser.english.interpreter.situation import Situation
from parser.orders.script import script_of_text
from parser.understanding.outcome import understand
from tests.support.replies import CASES, address_in_scene, cases_in

ROUNDS = 400
MARKS = [
    ",",
    ".",
    "?",
    "!",
    "\n",
    ":",
    "-",
    "(",
    ")",
    '"',
    "'s",
    "200",
    "3k",
    "12-7",
    "G7",
    "F6",
    "Z99",
    "👍",
    "«",
    "»",
]


@pytest.fixture(scope="module")
def situations(scenes):
    found = {}
    for name, scene in scenes.items():
        scene.table.restore(scene.saved)
        campaign, person = scene.table.campaign, address_in_scene(scene.who)
        options = steps.options(campaign, Actor(person), campaign.clock)
        found[name] = Situation(
            campaign, person, options, campaign.clock.date(), answers_notice=True, answers_question=name == "resigning"
        )
    return found


def test_shuffled_replies_and_stray_words_never_raise(situations):
    dice, vocabulary = random.Random(1), sorted(senses().words)
    cases = [case for file in sorted(CASES.glob("*.jsonl")) for case in cases_in(file)]
    read = 0
    for _ in range(ROUNDS):
        case = dice.choice(cases)
        words = case["text"].split(" ") + dice.choice(cases)["text"].split(" ")[: dice.randrange(4)]
        words += dice.sample(vocabulary, dice.randrange(3)) + dice.sample(MARKS, dice.randrange(3))
        for _ in range(dice.randrange(4)):
            words.insert(dice.randrange(len(words)), words.pop())
        text = " ".join(words[dice.randrange(2) :])
        understanding = understand(script_of_text(text), situations[case["scene"]])
        read += bool(understanding.choices)
        assert all(order.strip() for orders in understanding.choices for order in orders), text
    assert read > ROUNDS / 4
