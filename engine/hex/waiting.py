"""Whom a step waits for, and ending it early (H5)."""

from engine.core.events import Refusal
from engine.core.orders.declaring import RUNNING, Order
from engine.core.orders.sealed import sealed_by
from engine.core.state import Army, Sealed
from engine.hex.actions import Ready, Unready
from engine.hex.ground import refuges
from engine.hex.state import Assault, HexCampaign, HexPlay, StepName


def in_play(campaign: HexCampaign) -> list[str]:
    return [army.name for army in campaign.active_armies if army.name not in campaign.game.out]


def is_decided(campaign: HexCampaign) -> bool:
    """H25: one side is left, or none."""
    armies = in_play(campaign)
    return all(campaign.allied(armies[0], other) for other in armies)


def may_reinforce_late(play: HexPlay, army: str) -> bool:
    return any(army in (assault.attacker, assault.defender) for assault in play.game.assaults)


def can_stand(play: HexPlay, assault: Assault) -> bool:
    return play.game.points_at(assault.defender, assault.target) >= play.setup.settings.min_stand_points  # H13


def is_answered(play: HexPlay, assault: Assault) -> bool:
    return any(one.action.get("hex") == assault.target for one in sealed_by(play.campaign, assault.defender))


def waiting_for(play: HexPlay) -> list[str]:
    """The armies whose word the present step needs. The `battles` step waits for battles instead."""
    game, armies = play.game, in_play(play.campaign)
    if game.step == "answers":
        choosing = [a for a in game.assaults if not is_answered(play, a) and (can_stand(play, a) or refuges(play, a))]
        return [army for army in armies if any(assault.defender == army for assault in choosing)]
    if game.step == "battles" or is_decided(play.campaign):
        return []
    unready = [army for army in armies if army not in game.ready]
    return [
        army for army in unready if game.step == "orders" or (may_reinforce_late(play, army) and game.points_of(army))
    ]


def is_all_in(play: HexPlay) -> bool:
    return not waiting_for(play) and not play.campaign.battles


def end_early_if_all_in(play: HexPlay) -> None:
    """By a timer, never within an order: a dry run fires none, and so cannot show what rivals have sealed."""
    if play.game.step is not None and not play.campaign.is_closing and is_all_in(play):
        play.campaign.timers["all_in"] = play.clock_time


def check_step(play: HexPlay, *steps: StepName) -> None:
    army, step = play.army.name, play.game.step
    if army in play.game.out:
        raise Refusal("H24", "out")
    if step not in steps:
        raise Refusal("H5", "wrong_step", step=step, steps=steps)
    if step == "reinforce" and not may_reinforce_late(play, army):
        raise Refusal("H5", "not_in_the_fighting")


def check_drop(play: HexPlay, sealed: Sealed) -> None:
    """An order can be dropped while it could be replaced."""
    if sealed.action["type"] == "Reinforce":
        check_step(play, "orders", "reinforce")


@Order(
    Ready,
    "player",
    RUNNING,
    usage="ready",
    example="ready",
    help="Says that your orders are all in. The step ends as soon as everyone is ready.",
)
def ready(play: HexPlay, _: Ready) -> None:
    check_step(play, "orders", "reinforce")
    if play.army.name not in play.game.ready:
        play.game.ready.append(play.army.name)
    play.emit("ready", army=play.army.name)
    end_early_if_all_in(play)


@Order(Unready, "player", RUNNING, usage="unready", example="unready", help="Asks the step to wait for you again.")
def unready(play: HexPlay, _: Unready) -> None:
    check_step(play, "orders", "reinforce")
    wait_again(play, play.army)
    play.emit("unready", army=play.army.name)


def wait_again(play: HexPlay, army: Army) -> None:
    play.game.ready = [name for name in play.game.ready if name != army.name]
