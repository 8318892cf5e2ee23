"""Checking who may give an order and when, and handing it to its handler."""

from engine.core.actions import Action
from engine.core.events import Refusal
from engine.core.order_book import Order
from engine.core.outputs.refusals import IsRetired, NotAPlayer, NotAReader, NotAReferee, NotInTheseRules, WrongPhase
from engine.core.ruleset import AnyRuleSet
from engine.core.state import Phase
from engine.core.transition import AnyTransition

_PHASE_RULES = {"paused": "C7", "closing": "C8"}


def declared(rules: AnyRuleSet, action: Action) -> Order:
    if (order := rules.orders.get(action)) is None:
        raise Refusal(None, NotInTheseRules(rules=rules.name))
    return order


def objection(transition: AnyTransition, order: Order) -> Refusal | None:
    """Why the actor may not give this order now, if they may not."""
    army, status = transition.acting_for, transition.campaign.status
    if order.role == "referee" and not transition.is_referee:
        return Refusal("C4", NotAReferee())
    is_welcome = (
        transition.setup.open or transition.actor.follows or transition.actor.person in transition.campaign.invited
    )
    if order.role == "reader" and not (army or transition.is_referee or is_welcome):
        return Refusal("C3", NotAReader())
    needs_army = order.role == "player" and not (order.referees_too and transition.is_referee)
    if army is None and (needs_army or (order.role == "combatant" and not transition.is_referee)):
        return Refusal("C2", NotAPlayer())
    if needs_army and army is not None and army.retired:
        return Refusal("C17", IsRetired(army=army.name))
    return phase_objection(status, order.phases)


def phase_objection(status: Phase, phases: tuple[Phase, ...]) -> Refusal | None:
    return None if status in phases else Refusal(_PHASE_RULES.get(status, "C6"), WrongPhase(phases=phases))


def permitted(transition: AnyTransition, action: Action) -> Order:
    order = declared(transition.rules, action)
    if refusal := objection(transition, order):
        raise refusal
    return order


def carry_out(transition: AnyTransition, action: Action) -> None:
    order = permitted(transition, action)
    assert order.run is not None, "the gateway carries this order out"
    transition.refereeing = transition.refereeing or order.role == "referee"
    order.run(transition, action)
