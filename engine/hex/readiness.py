"""Whom a step waits for, and ending it early (H5)."""

from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.order_book import RUNNING, Order
from engine.core.orders.sealed import sealed_by, unseal
from engine.core.state import Army, Sealed
from engine.hex.actions import Ready, Reinforce, Stand, Unready, Withdraw
from engine.hex.ground import refuges
from engine.hex.outputs.events import Readied, Unreadied
from engine.hex.outputs.refusals import IsOut, NotInTheFighting, WrongStep
from engine.hex.state import Assault, HexCampaign, HexTransition, StepName


def in_play(campaign: HexCampaign) -> list[ArmyName]:
    return [army.name for army in campaign.active_armies if army.name not in campaign.game.out]


def is_decided(campaign: HexCampaign) -> bool:
    """H25: one side is left, or none."""
    armies = in_play(campaign)
    return all(campaign.allied(armies[0], other) for other in armies)


def may_reinforce_late(transition: HexTransition, army: ArmyName) -> bool:
    return any(army in (assault.attacker, assault.defender) for assault in transition.game.assaults)


def can_stand(transition: HexTransition, assault: Assault) -> bool:
    """H13."""
    return transition.game.points_at(assault.defender, assault.target) >= transition.setup.settings.min_stand_points


def hex_answered(transition: HexTransition, sealed: Sealed) -> str | None:
    """The hex whose attack a sealed order answers, if it is an answer."""
    order = unseal(transition.rules, sealed)
    return order.hex if isinstance(order, Stand | Withdraw) else None


def is_answered(transition: HexTransition, assault: Assault) -> bool:
    return any(
        hex_answered(transition, one) == assault.target for one in sealed_by(transition.campaign, assault.defender)
    )


def waiting_for(transition: HexTransition) -> list[ArmyName]:
    """The armies whose word the present step needs. The `battles` step waits for battles instead."""
    game, armies = transition.game, in_play(transition.campaign)
    if game.step == "answers":
        choosing = [
            a
            for a in game.assaults
            if not is_answered(transition, a) and (can_stand(transition, a) or refuges(transition, a))
        ]
        return [army for army in armies if any(assault.defender == army for assault in choosing)]
    if game.step == "battles" or is_decided(transition.campaign):
        return []
    unready = [army for army in armies if army not in game.ready]
    return [
        army
        for army in unready
        if game.step == "orders" or (may_reinforce_late(transition, army) and game.points_of(army))
    ]


def has_nothing_to_do(transition: HexTransition, army: Army) -> bool:
    return army.name not in waiting_for(transition) and not transition.campaign.battles_of(army.name)


def is_all_in(transition: HexTransition) -> bool:
    return not waiting_for(transition) and not transition.campaign.paired_battles


def end_early_if_all_in(transition: HexTransition) -> None:
    """By a timer, never within an order: a dry run fires none, and so cannot show what rivals have sealed."""
    if transition.game.step is not None and not transition.campaign.is_closing and is_all_in(transition):
        transition.campaign.timers["all_in"] = transition.clock_time


def check_step(transition: HexTransition, *steps: StepName) -> None:
    army, step = transition.army.name, transition.game.step
    if army in transition.game.out:
        raise Refusal("H24", IsOut())
    if step not in steps:
        raise Refusal("H5", WrongStep(step=step, steps=steps))
    if step == "reinforce" and not may_reinforce_late(transition, army):
        raise Refusal("H5", NotInTheFighting())


def check_drop(transition: HexTransition, sealed: Sealed) -> None:
    """An order can be dropped while it could be replaced."""
    if isinstance(unseal(transition.rules, sealed), Reinforce):
        check_step(transition, "orders", "reinforce")


@Order(
    Ready,
    "player",
    RUNNING,
    title="ready",
    usage="ready",
    example="ready",
    help="Says that your orders are all in. The step ends as soon as everyone is ready.",
)
def ready(transition: HexTransition, _: Ready) -> None:
    check_step(transition, "orders", "reinforce")
    if transition.army.name not in transition.game.ready:
        transition.game.ready.append(transition.army.name)
    transition.emit(Readied(army=transition.army.name))
    end_early_if_all_in(transition)


@Order(
    Unready,
    "player",
    RUNNING,
    title="unready",
    usage="unready",
    example="unready",
    help="Asks the step to wait for you again.",
    everyday=False,
)
def unready(transition: HexTransition, _: Unready) -> None:
    check_step(transition, "orders", "reinforce")
    wait_again(transition, transition.army)
    transition.emit(Unreadied(army=transition.army.name))


def wait_again(transition: HexTransition, army: Army) -> None:
    transition.game.ready = [name for name in transition.game.ready if name != army.name]
