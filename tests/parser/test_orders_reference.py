"""The grammar and the reference are held to the declarations."""

import re
from pathlib import Path

import pytest

from engine.rulesets import every_order
from parser.english.grammar import ACTIONS, grammar
from parser.orders.script import script_of_text
from tests.support.reference import OPENING, reference


@pytest.mark.parametrize("order", every_order(), ids=lambda order: order.usage)
def test_every_example_parses_to_its_action(order):
    script = script_of_text(order.example)
    assert [(type(s.action), s.mistake, s.unclosed) for s in script.statements] == [(order.action, None, False)]
    assert script.ignored_lines == []


def test_every_rule_of_the_grammar_is_declared_and_every_declaration_has_a_rule():
    alternatives = {rule.expansion[0].name for rule in grammar().rules if rule.origin.name == "order"}
    assert alternatives | {"schedule"} == set(ACTIONS)  # which shares the rule of `postdate`


def test_the_reference_is_current():
    written = (Path(__file__).parents[2] / "docs" / "orders.md").read_text(encoding="utf-8")
    assert written == reference(), "Run: python -m tests.support.reference > docs/orders.md"


def test_the_reference_has_every_order_and_its_dates_can_be_read():
    assert all(f"`{order.usage}`" in reference() for order in every_order())
    dates = re.findall(r"`([^`]+)`", OPENING.partition("Write a date as")[2].partition(". ")[0])
    assert [bool(script_of_text(f"away until {date}").orders) for date in dates] == [True] * 4
