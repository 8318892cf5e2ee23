"""The rule sets, by the name that a campaign file gives in `rules`."""

from engine.core.orders.declaring import Order
from engine.core.ruleset import AnyRuleSet
from engine.core.state import AnyCampaign
from engine.hex.rules import HEX
from engine.node.rules import NODE
from engine.tournament.rules import TOURNAMENT

RULE_SETS: dict[str, AnyRuleSet] = {rules.name: rules for rules in (NODE, HEX, TOURNAMENT)}


def every_order() -> list[Order]:
    return list(dict.fromkeys(order for rules in RULE_SETS.values() for order in rules.orders))


def rules_of(campaign: AnyCampaign) -> AnyRuleSet:
    return RULE_SETS[campaign.setup.rules]
