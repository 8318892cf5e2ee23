"""Listing what a person can order now. The rule set's table of offers says what, and this says whether."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cached_property

from msgspec.structs import replace

from engine.core.actions import Action
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.options import Blank, Offer, Option
from engine.core.order_book import Order
from engine.core.orders.dispatch import carry_out, objection
from engine.core.ruleset import AnyRuleSet
from engine.core.state import AnyCampaign
from engine.core.transition import Actor, AnyTransition, StepInputs, Transition


class Options:
    """Nothing is worked out until it is asked for, and then only for the orders that are asked about."""

    def __init__(self, rules: AnyRuleSet, campaign: AnyCampaign, actor: Actor, at: datetime) -> None:
        self._rules, self._campaign, self._actor, self._at = rules, campaign, actor, at
        self._by_title: dict[str, list[Option]] = {}

    def __iter__(self) -> Iterator[Option]:
        return (option for title in self._rules.orders.by_title for option in self.of(title))

    def of(self, title: str) -> list[Option]:
        """The options of the order with this title. There are none if the rule set has no such order."""
        if title not in self._by_title:
            titled = self._rules.orders.by_title.get(title, ())
            self._by_title[title] = [option for order in titled for option in options_for(self.transition, order)]
        return self._by_title[title]

    def of_order(self, order: Order) -> Iterator[Option]:
        """One by one, so that asking whether there is any costs only the first."""
        return options_for(self.transition, order)

    def on_behalf_of(self, army: ArmyName) -> "Options":
        """What a referee could put behind `as ARMY:`, of the orders that may be given by proxy."""
        proxy = Options(self._rules, self._campaign, self._actor, self._at)
        proxy.transition.acting_for, proxy.transition.by_proxy = proxy.transition.campaign.armies[army], True
        return proxy

    @cached_property
    def orders(self) -> list[Order]:
        """The orders that have an option."""
        return [order for order in self._rules.orders if any(options_for(self.transition, order))]

    @cached_property
    def transition(self) -> AnyTransition:
        """For asking questions of. It must be left as it is."""
        return Transition(self._rules, self._campaign, _without_dice(self._at), self._actor, only_asks=True)


def options_for(transition: AnyTransition, order: Order) -> Iterator[Option]:
    if objection(transition, order):
        return
    for offer in _offers(transition, order):
        blanks = tuple(replace(part, field=field) for field, part in offer.parts.items() if isinstance(part, Blank))
        if all(blank.can_be_filled for blank in blanks):
            fixed = {field: part for field, part in offer.parts.items() if not isinstance(part, Blank)}
            yield Option(order, offer.pattern, fixed, blanks, offer.inner)


def _offers(transition: AnyTransition, order: Order) -> Iterable[Offer]:
    if offers := transition.rules.offers.get(order.action):
        return offers(transition)
    return [] if order.action.__struct_fields__ else [Offer(order.title)]


def never(_: AnyTransition) -> Iterable[Offer]:
    return ()


def is_accepted(transition: AnyTransition, action: Action) -> bool:
    return refusal_of(transition, action) is None


def refusal_of(transition: AnyTransition, action: Action) -> Refusal | None:
    """Tried on a copy, which costs as much as the order itself."""
    trial = Transition(transition.rules, transition.campaign, _without_dice(transition.now), transition.actor)
    trial.acting_for = transition.acting_for and trial.campaign.armies[transition.acting_for.name]
    trial.by_proxy = transition.by_proxy
    try:
        carry_out(trial, action)
    except Refusal as refusal:
        return refusal
    return None


def _without_dice(at: datetime) -> StepInputs:
    return StepInputs(at, dice=lambda *_: 1)
