"""`help` explains a rule by its number or its name."""

import re

import pytest

from gateway.orders.rulebook import every_rule
from tests.support.fact_classes import ROOT
from tests.support.hex_table import HexTable


@pytest.mark.parametrize(
    ("topic", "rule"),
    [
        ("H18", "H18"),
        ("rule h18", "H18"),
        ("tenacity", "H18"),
        ("devastated", "H18"),
        ("extended reserves", "H12"),
        ("total victory", "H19"),
        ("withdrawal", "H15"),
        ("absence", "C17"),
        ("C21", "C21"),
        ("N21", "N21"),
    ],
)
def test_a_rule_is_found(club, topic, rule):
    HexTable(club)
    assert f"Rule {rule}: " in club.does("ann", f"help {topic}")


def test_a_rule_comes_with_its_table_and_the_campaigns_own_settings(club):
    HexTable(club, settings="victor_rolls_all = true\nturns = 4")
    answer = club.does("ann", "help tenacity")
    assert "lost to a total victory" in answer and "victor_rolls_all = true" in answer and "turns =" not in answer


def test_an_order_is_still_explained_and_other_rule_sets_names_are_not(club):
    HexTable(club)
    answer = club.does("ann", "help casualties")
    assert "«casualties [battle N]" in answer and "Rule H19" in answer
    unknown = club.does("ann", "help stacking")
    assert "Rule N" not in unknown and "No order or rule here is called «stacking»" in unknown
    assert "is called" not in club.does("ann", "help")
    assert "no rule H99" in club.is_refused("ann", "help H99")


def test_every_rule_of_the_rulebooks_has_a_plain_text():
    books = "".join(path.read_text() for path in ROOT.glob("docs/rulebook*.md"))
    assert {rule.number for rule in every_rule()} == set(re.findall(r"(?m)^\W*\*\*([A-Z]\d+)", books))
    assert [rule.number for rule in every_rule() if re.search(r"[*`|\0]", rule.text)] == []


def test_a_column_without_a_heading_gets_no_label(club):
    assert "- A stand-in. Plays: in place of the owner." in club.create().does("ann", "help C33")
