"""The rule sets, by the name that a campaign file gives in `rules`."""

from functools import cache

from engine.core.actions import Action
from engine.core.order_book import Order
from engine.core.ruleset import AnyRuleSet
from engine.core.state import AnyCampaign
from engine.hex.rules import HEX
from engine.node.rules import NODE
from engine.tournament.rules import TOURNAMENT

RULE_SETS: dict[str, AnyRuleSet] = {rules.name: rules for rules in (NODE, HEX, TOURNAMENT)}


@cache
def every_order() -> tuple[Order, ...]:
    return tuple(dict.fromkeys(order for rules in RULE_SETS.values() for order in rules.orders))


def rules_of(campaign: AnyCampaign) -> AnyRuleSet:
    return RULE_SETS[campaign.setup.rules]


@cache
def declaration_of(action: type[Action]) -> Order:
    """For the traits of an order, which are the same in every rule set that has it."""
    return next(order for order in every_order() if order.action is action)
