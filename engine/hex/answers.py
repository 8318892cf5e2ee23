"""The defender's choice, to stand or to withdraw, and the battles that follow (H12, H13, H15)."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from msgspec import UNSET, UnsetType

from engine.core.battles.pairing import open_battle, send_pairing
from engine.core.events import Refusal, ReplyTopic
from engine.core.missions import missions_for
from engine.core.order_book import RUNNING, Order
from engine.core.orders.sealed import seal
from engine.core.outputs.draws import MissionDraw
from engine.hex.actions import Stand, Withdraw
from engine.hex.board import board_of, read_hex
from engine.hex.forces import emit_for_report, lose, march
from engine.hex.ground import refuges
from engine.hex.outputs.draws import RefugeDraw, WithdrawalDraw
from engine.hex.outputs.events import MovedIn, Withdrew
from engine.hex.outputs.notices import AttackNotice, GivenUpNotice
from engine.hex.outputs.refusals import BadStand, NoRefugeThere, TooWeakToStand, WhichAttack
from engine.hex.outputs.replies import Answered
from engine.hex.readiness import can_stand, check_step, end_early_if_all_in, hex_answered, is_answered
from engine.hex.resolution import Resolution
from engine.hex.state import Assault, HexTransition


def give_notice(transition: HexTransition, assault: Assault, reminder: Literal[True] | UnsetType = UNSET) -> None:
    defender = transition.campaign.armies[assault.defender].player
    notice = AttackNotice(assault, refuges(transition, assault), can_stand(transition, assault), reminder)
    transition.notify(defender, notice, ReplyTopic(place=assault.target))


def _attack_meant(
    transition: HexTransition, typed: str | None, fits: Callable[[Assault], bool] = lambda _: True
) -> Assault:
    check_step(transition, "answers")
    own = [assault for assault in transition.game.assaults if assault.defender == transition.army.name]
    fitting = [assault for assault in own if fits(assault)] or own
    named = read_hex(typed) if typed else transition.actor.answering.place
    if named is not None:
        fitting = [assault for assault in own if assault.target == named]
    elif len(fitting) > 1 and not transition.by_proxy:
        fitting = [assault for assault in fitting if not is_answered(transition, assault)] or fitting
    if len(fitting) != 1:
        raise Refusal("H15", WhichAttack(attacked=[assault.target for assault in own]))
    return fitting[0]


def _file(transition: HexTransition, answer: Stand | Withdraw) -> None:
    campaign = transition.campaign
    campaign.sealed = [one for one in campaign.sealed if hex_answered(transition, one) != answer.hex]
    transition.reply(Answered(place=answer.hex, sealed=seal(transition, answer, transition.typed)))
    end_early_if_all_in(transition)


@Order(
    Stand,
    "player",
    RUNNING,
    title="stand",
    usage="stand [at HEX] [with POINTS]",
    example="stand with 1500",
    help="Accepts a battle, at full strength unless you give fewer points.",
    telltale="stand with",
    privacy="sealed",
)
def stand(transition: HexTransition, action: Stand) -> None:
    assault = _attack_meant(transition, action.hex)
    if not can_stand(transition, assault):
        raise Refusal("H13", TooWeakToStand(place=assault.target, refuges=refuges(transition, assault)))
    if action.points is not None and not assault.base <= action.points <= assault.defender_fields:
        raise Refusal("H12", BadStand(least=assault.base, most=assault.defender_fields))
    _file(transition, Stand(assault.target, action.points))


@Order(
    Withdraw,
    "player",
    RUNNING,
    title="withdraw",
    usage="withdraw [from HEX] to HEX",
    example="withdraw to D3",
    help="Gives up the hex without a battle, at the risk of losing part of its garrison.",
    everyday=False,
    privacy="sealed",
)
def withdraw(transition: HexTransition, action: Withdraw) -> None:
    refuge = read_hex(action.refuge)
    assault = _attack_meant(transition, action.hex, lambda assault: refuge in refuges(transition, assault))
    _check_refuge(transition, assault, refuge)
    _file(transition, Withdraw(assault.target, refuge))


def _check_refuge(transition: HexTransition, assault: Assault, refuge: str) -> None:
    open_to_it = refuges(transition, assault)
    board_of(transition.setup).check(refuge, open_to_it)
    if refuge not in open_to_it:
        raise Refusal("H15", NoRefugeThere(place=assault.target, refuge=refuge, refuges=open_to_it))


def carry_out_answers(transition: HexTransition, resolution: Resolution) -> None:
    """Withdrawals go by the defenders' initiative. The attackers move in once all are made."""
    game = transition.game
    for _, order in resolution.of_kind(Stand):
        for assault in game.assaults:
            if assault.target == order.hex and order.points is not None:
                assault.defender_fields = order.points
    by_target = {assault.target: assault for assault in game.assaults}
    for sealed, retreat in resolution.of_kind(Withdraw):
        if retreat.hex in by_target:
            resolution.attempt(sealed, partial(_withdraw, transition, by_target[retreat.hex], retreat.refuge))
    for assault in sorted(game.assaults, key=lambda assault: game.initiative.index(assault.defender)):
        if game.owner_of(assault.target) and not can_stand(transition, assault):
            _give_way(transition, assault)
    for assault in game.assaults:
        if game.owner_of(assault.target):
            _join_battle(transition, assault)
        else:
            move_in(transition, assault)
    if transition.campaign.paired_battles:  # otherwise the next step's sheets say it at once
        for assault in (assault for assault in game.assaults if assault.battle is None):
            players = [transition.campaign.armies[army].player for army in (assault.attacker, assault.defender)]
            transition.notify(
                [one for one in players if one in transition.campaign.people], GivenUpNotice(assault=assault)
            )


def _withdraw(transition: HexTransition, assault: Assault, refuge: str) -> None:
    _check_refuge(transition, assault, refuge)
    settings, army, place = transition.setup.settings, assault.defender, assault.target
    die = transition.roll(WithdrawalDraw(army=army, place=place))
    points = transition.game.points_at(army, place)
    emit_for_report(transition, Withdrew(army=army, source=place, target=refuge, points=points, die=die))
    if die <= settings.withdrawal_fails_on:
        lose(transition, army, place, points * settings.withdrawal_loss_percent // 100, "withdrawal")
    march(transition, army, place, refuge, transition.game.points_at(army, place))


def _give_way(transition: HexTransition, assault: Assault) -> None:
    army, place = assault.defender, assault.target
    if options := refuges(transition, assault):
        _withdraw(transition, assault, transition.pick(RefugeDraw(army=army, place=place), options))
    else:
        lose(transition, army, place, transition.game.points_at(army, place), "cut_off")


def move_in(transition: HexTransition, assault: Assault) -> None:
    army = assault.attacker
    points = min(assault.declared - assault.lost.get(army, 0), transition.game.points_at(army, assault.source))
    if points:
        emit_for_report(transition, MovedIn(army=army, source=assault.source, target=assault.target, points=points))
        march(transition, army, assault.source, assault.target, points)


def _join_battle(transition: HexTransition, assault: Assault) -> None:
    fitting = missions_for(transition.setup, assault.base)
    battle = open_battle(
        transition,
        place=assault.target,
        attacker=assault.attacker,
        defender=assault.defender,
        mission=transition.pick(MissionDraw(place=assault.target), fitting, lambda mission: mission.name),
        points=assault.base,
        days=transition.setup.settings.battles_days,
    )
    assault.battle = battle.id
    send_pairing(transition, battle)
