"""What can be ordered now in a hex campaign."""

from collections.abc import Iterator
from functools import partial

from engine.core.actions import Correct, Move, ReportResult, Rule
from engine.core.events import passes
from engine.core.ids import ArmyName
from engine.core.offers import battles
from engine.core.offers.common import COMMON_OFFERS
from engine.core.options import Blank, Offer, between, one_of
from engine.core.orders.offering import is_accepted
from engine.core.orders.rulings import LONGEST_EXTENSION_DAYS
from engine.core.ruleset import OfferTable
from engine.hex import actions, turn_options
from engine.hex.ground import refuges
from engine.hex.lists import is_ruling, unexplained_points
from engine.hex.readiness import can_stand, check_step
from engine.hex.referee_orders import offer_garrisons
from engine.hex.state import Assault, HexTransition

_EXAMPLE_LOSSES = 100


def _ready(transition: HexTransition) -> Iterator[Offer]:
    if passes(check_step, transition, "orders", "reinforce") and transition.army.name not in transition.game.ready:
        yield Offer("ready")


def _unready(transition: HexTransition) -> Iterator[Offer]:
    if passes(check_step, transition, "orders", "reinforce") and transition.army.name in transition.game.ready:
        yield Offer("unready")


def _attacks_to_answer(transition: HexTransition) -> list[Assault]:
    assaults = transition.game.assaults if passes(check_step, transition, "answers") else []
    return [assault for assault in assaults if assault.defender == transition.army.name]


def _stand(transition: HexTransition) -> Iterator[Offer]:
    for assault in _attacks_to_answer(transition):
        if can_stand(transition, assault):
            yield Offer("stand at {hex}", hex=assault.target)
            if assault.base < assault.defender_fields:
                points = between("points", assault.base, assault.defender_fields)
                yield Offer("stand at {hex} with {points}", hex=assault.target, points=points)


def _withdraw(transition: HexTransition) -> Iterator[Offer]:
    for assault in _attacks_to_answer(transition):
        refuge = one_of("hex", refuges(transition, assault))
        yield Offer("withdraw from {hex} to {refuge}", hex=assault.target, refuge=refuge)


def _report(transition: HexTransition) -> Iterator[Offer]:
    yield from battles.report(transition)
    for battle in battles.own_battles(transition):
        result = one_of("result", ("win", "loss"))
        yield Offer("report battle {battle} {result} {margin}", battle=battle.id, result=result, margin="total")


def _rule(transition: HexTransition) -> Iterator[Offer]:
    yield from battles.rule(transition)
    for battle in battles.battles_to_rule_on(transition):
        winner = one_of("army", battle.sides)
        yield Offer("rule battle {battle} {winner} wins {margin}", battle=battle.id, winner=winner, margin="total")


def _sides_to_list(transition: HexTransition) -> Iterator[tuple[int, ArmyName, int]]:
    """Each battle and side whose list the actor may give, their own side first, with the points that it fielded."""
    own, name = battles.own_battles(transition), transition.acting_for and transition.acting_for.name
    for battle in transition.campaign.paired_battles:
        if battle in own or is_ruling(transition, battle):
            for army in sorted(battle.sides, key=lambda side: name not in battle.armies_with(side)):
                yield battle.id, army, transition.game.assault_in(battle.id).fielded_by(army)


def _casualties(transition: HexTransition) -> Iterator[Offer]:
    for battle, army, fielded in _sides_to_list(transition):
        units = Blank("casualties", f"Recruits, {min(_EXAMPLE_LOSSES, fielded)}, destroyed", most=fielded)
        yield Offer("casualties battle {battle} of {army}\n{units}\nend", battle=battle, army=army, units=units)


def _losses(transition: HexTransition) -> Iterator[Offer]:
    for battle, army, fielded in _sides_to_list(transition):
        points = between("points", 0, fielded, example=min(_EXAMPLE_LOSSES, fielded))
        yield Offer("losses {points} battle {battle} of {army}", points=points, battle=battle, army=army)


def _rest_never_came_on(transition: HexTransition) -> Iterator[Offer]:
    for battle, army, _ in _sides_to_list(transition):
        if unexplained_points(transition, transition.campaign.battles[battle], army):
            yield Offer("rest never came on battle {battle} of {army}", battle=battle, army=army)


def _extend_turn(transition: HexTransition) -> Iterator[Offer]:
    if is_accepted(transition, actions.ExtendTurn(1)):
        yield Offer("extend turn by {days} days", days=between("number", 1, LONGEST_EXTENSION_DAYS, example=3))


OFFERS: OfferTable[HexTransition] = {
    **COMMON_OFFERS,
    Move: turn_options.move,
    actions.Split: turn_options.split,
    actions.Land: turn_options.land,
    actions.Embark: turn_options.embark,
    actions.Attack: turn_options.attack,
    actions.ElseAttack: turn_options.else_attack,
    actions.Reinforce: turn_options.reinforce,
    actions.Ready: _ready,
    actions.Unready: _unready,
    actions.Stand: _stand,
    actions.Withdraw: _withdraw,
    ReportResult: _report,
    Rule: _rule,
    Correct: partial(battles.correct, with_margins=True),
    actions.Casualties: _casualties,
    actions.Losses: _losses,
    actions.SetGarrison: offer_garrisons,
    actions.RestNeverCameOn: _rest_never_came_on,
    actions.ExtendTurn: _extend_turn,
    actions.CloseStep: lambda transition: [] if transition.game.step == "battles" else [Offer("close step")],
}
