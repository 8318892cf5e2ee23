"""The referees' orders that give a step more time, or close it early (H27)."""

from functools import partial

from engine.core.battles.pairing import notify_sides, postpone
from engine.core.battles.selection import check_impartial, plays_in
from engine.core.days import ONE_DAY
from engine.core.events import Refusal
from engine.core.order_book import RUNNING, Order
from engine.core.orders.rulings import check_extension
from engine.core.outputs.notices import ExtendedNotice, News
from engine.hex.actions import CloseStep, ExtendTurn
from engine.hex.outputs.events import StepClosed, TurnExtended
from engine.hex.outputs.refusals import BattlesUnsettled, TurnsOver
from engine.hex.state import HexTransition, StepName


def present_step(transition: HexTransition) -> StepName:
    """A campaign that was paused while closing has none, though it remembers its last."""
    if transition.game.step is None or transition.campaign.is_closing:
        raise Refusal("H27", TurnsOver())
    return transition.game.step


@Order(
    ExtendTurn,
    "referee",
    ("running", "paused"),
    title="extend turn",
    usage="extend turn by N days",
    example="extend turn by 3 days",
    help="Gives the present step more time. In the battles step, every unsettled battle gets it.",
    everyday=False,
)
def extend_turn(transition: HexTransition, action: ExtendTurn) -> None:
    campaign, step, delay = transition.campaign, present_step(transition), action.days * ONE_DAY
    check_extension(action.days)
    if all(plays_in(campaign, one, transition.actor.person) for one in campaign.paired_battles):
        for battle in campaign.paired_battles:  # C4: this would extend nothing but their own
            check_impartial(transition, battle)
    for name in campaign.timers.keys() & {"step", "nudge"}:
        campaign.timers[name] = transition.put_off(campaign.timers[name], delay)
    transition.emit(TurnExtended(transition.game.turn, step, action.days, campaign.timers.get("step")))
    for battle in campaign.paired_battles:
        postpone(transition, battle, delay)
        notify_sides(transition, battle, partial(ExtendedNotice, away=None))
    told = {army for battle in campaign.paired_battles for army in battle.armies}
    transition.notify([army.player for army in campaign.active_armies if army.name not in told], News())


@Order(
    CloseStep,
    "referee",
    RUNNING,
    title="close step",
    usage="close step",
    example="close step",
    help="Ends the orders, answers or reinforce step now, as its deadline would.",
    telltale="close (?:the |this )?step",
)
def close_step(transition: HexTransition, _: CloseStep) -> None:
    """By the step's timer, never within the order: a dry run fires none, and so cannot show what is sealed."""
    step = present_step(transition)
    if step == "battles":
        raise Refusal("H27", BattlesUnsettled())
    transition.campaign.timers["step"] = transition.now
    transition.emit(StepClosed(transition.game.turn, step))


ORDERS = (extend_turn, close_step)
