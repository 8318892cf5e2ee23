"""Attacks and reinforcing moves (H11 to H14, H23). Each function carries out one order, or raises why it cannot."""

from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.hex.actions import Attack, Reinforce
from engine.hex.board import board_of
from engine.hex.forces import check_amount, emit_for_report, march
from engine.hex.outputs.events import Attacked, MovedIn, Reinforced
from engine.hex.outputs.refusals import (
    AlreadyInBattle,
    AttackTooLarge,
    AttackTooSmall,
    FriendlyHex,
    HeldByOther,
    NotAdjacent,
    NotYourHex,
)
from engine.hex.state import Arrow, Assault, HexCampaign, HexTransition


def attack(transition: HexTransition, army: ArmyName, order: Attack, *, is_landing: bool = False) -> None:
    game, settings, declared = transition.game, transition.setup.settings, order.points
    if not is_landing:
        check_ground_step(transition, "H11", order, list(game.garrisons_of(army)))
    if declared > settings.max_battle_points:
        raise Refusal("H11", AttackTooLarge(most=settings.max_battle_points))
    check_amount("H11", declared, game.points_at(army, order.source), order.source)
    engaged = {name for assault in game.assaults for name in (assault.source, assault.target)}
    for name in (order.target,) if is_landing else (order.target, order.source):  # fleets share space in peace (H9)
        if name in engaged:
            raise Refusal("H14", AlreadyInBattle(place=name))
    garrison = game.garrisons.get(order.target)
    if garrison is None:  # H13
        emit_for_report(transition, MovedIn(army=army, source=order.source, target=order.target, points=declared))
        march(transition, army, order.source, order.target, declared)
        return
    if transition.campaign.allied(army, garrison.army):
        raise Refusal("H11" if army == garrison.army else "C5", FriendlyHex(target=order.target, army=garrison.army))
    if declared < (least := min(settings.min_attack_points, garrison.points)):
        raise Refusal("H13", AttackTooSmall(target=order.target, least=least))
    assault = Assault(  # H12
        attacker=army,
        defender=garrison.army,
        source=order.source,
        target=order.target,
        declared=declared,
        base=min(declared, garrison.points),
        attacker_fields=min(declared, 2 * garrison.points),
        defender_fields=min(garrison.points, 2 * declared, settings.max_battle_points),
    )
    game.assaults.append(assault)
    game.arrows.append(Arrow(army, order.source, order.target, "attack"))
    emit_for_report(
        transition,
        Attacked(army=army, defender=garrison.army, source=order.source, target=order.target, points=declared),
    )


def reinforce(transition: HexTransition, army: ArmyName, order: Reinforce) -> None:
    check_ground_step(transition, "H23", order, list(transition.game.garrisons_of(army)))
    if (owner := transition.game.owner_of(order.target)) not in (None, army):
        raise Refusal("H23", HeldByOther(target=order.target, army=owner))
    points = min(order.points, transition.game.points_at(army, order.source))
    emit_for_report(transition, Reinforced(army=army, source=order.source, target=order.target, points=points))
    march(transition, army, order.source, order.target, points)


def check_ground_step(transition: HexTransition, rule: str, order: Attack | Reinforce, held: list[str]) -> None:
    board = board_of(transition.setup)
    board.check(order.source, held)
    if order.source not in held:
        raise Refusal(rule, NotYourHex(source=order.source, held=held))
    beside = board.planets_beside(order.source)
    board.check(order.target, beside)
    if order.target not in beside:
        raise Refusal(rule, NotAdjacent(source=order.source, target=order.target, beside=beside))


def refuges(transition: HexTransition, assault: Assault) -> list[str]:
    return refuges_in(transition.campaign, assault)


def refuges_in(campaign: HexCampaign, assault: Assault) -> list[str]:
    """Where a garrison may withdraw or fall back to: its own or empty, and not attacked this turn (H15, H21)."""
    attacked = {other.target for other in campaign.game.assaults}
    beside = board_of(campaign.setup).planets_beside(assault.target)
    return [
        name for name in beside if name not in attacked and campaign.game.owner_of(name) in (None, assault.defender)
    ]
