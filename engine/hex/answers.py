"""The defender's choice, to stand or to withdraw, and the battles that follow (H12, H13, H15)."""

from collections.abc import Callable
from functools import partial

from engine.core.battles.pairing import open_battle, send_pairing
from engine.core.events import About, Refusal
from engine.core.missions import missions_for
from engine.core.orders.declaring import RUNNING, Order
from engine.core.orders.sealed import seal
from engine.hex.actions import Stand, Withdraw
from engine.hex.board import board_of, read_hex
from engine.hex.forces import happen, lose, march
from engine.hex.ground import refuges
from engine.hex.resolving import Resolution
from engine.hex.state import Assault, HexPlay
from engine.hex.waiting import can_stand, check_step, end_early_if_all_in, is_answered


def give_notice(play: HexPlay, assault: Assault, **facts: object) -> None:
    defender = play.campaign.armies[assault.defender].player
    choices = {"refuges": refuges(play, assault), "can_stand": can_stand(play, assault)}
    play.tell(defender, "attack", About(place=assault.target), assault=assault, **choices, **facts)


def _attack_meant(play: HexPlay, typed: str | None, fits: Callable[[Assault], bool] = lambda _: True) -> Assault:
    check_step(play, "answers")
    own = [assault for assault in play.game.assaults if assault.defender == play.army.name]
    fitting = [assault for assault in own if fits(assault)] or own
    named = read_hex(typed) if typed else play.actor.answering.place
    if named is not None:
        fitting = [assault for assault in own if assault.target == named]
    elif len(fitting) > 1 and not play.by_proxy:
        fitting = [assault for assault in fitting if not is_answered(play, assault)] or fitting
    if len(fitting) != 1:
        raise Refusal("H15", "which_attack", attacked=[assault.target for assault in own])
    return fitting[0]


def _file(play: HexPlay, answer: Stand | Withdraw) -> None:
    campaign = play.campaign
    campaign.sealed = [one for one in campaign.sealed if one.action.get("hex") != answer.hex]
    seal(play, answer, play.typed)
    play.confide("answered", place=answer.hex)
    end_early_if_all_in(play)


@Order(
    Stand,
    "player",
    RUNNING,
    usage="stand [at HEX] [with POINTS]",
    example="stand with 1500",
    help="Accepts a battle, at full strength unless you give fewer points.",
)
def stand(play: HexPlay, action: Stand) -> None:
    assault = _attack_meant(play, action.hex)
    if not can_stand(play, assault):
        raise Refusal("H13", "too_weak_to_stand", place=assault.target, refuges=refuges(play, assault))
    if action.points is not None and not assault.base <= action.points <= assault.defender_fields:
        raise Refusal("H12", "bad_stand", least=assault.base, most=assault.defender_fields)
    _file(play, Stand(assault.target, action.points))


@Order(
    Withdraw,
    "player",
    RUNNING,
    usage="withdraw [from HEX] to HEX",
    example="withdraw to D3",
    help="Gives up the hex without a battle, at the risk of losing part of its garrison.",
)
def withdraw(play: HexPlay, action: Withdraw) -> None:
    refuge = read_hex(action.refuge)
    assault = _attack_meant(play, action.hex, lambda assault: refuge in refuges(play, assault))
    _check_refuge(play, assault, refuge)
    _file(play, Withdraw(assault.target, refuge))


def _check_refuge(play: HexPlay, assault: Assault, refuge: str) -> None:
    open_to_it = refuges(play, assault)
    board_of(play.setup).check(refuge, open_to_it)
    if refuge not in open_to_it:
        raise Refusal("H15", "no_refuge_there", place=assault.target, refuge=refuge, refuges=open_to_it)


def carry_out_answers(play: HexPlay, resolution: Resolution) -> None:
    """Withdrawals go by the defenders' initiative. The attackers move in once all are made."""
    game = play.game
    for _, order in resolution.of_kind(Stand):
        for assault in game.assaults:
            if assault.target == order.hex and order.points is not None:
                assault.defender_fields = order.points
    by_target = {assault.target: assault for assault in game.assaults}
    for sealed, retreat in resolution.of_kind(Withdraw):
        if retreat.hex in by_target:
            resolution.attempt(sealed, partial(_withdraw, play, by_target[retreat.hex], retreat.refuge))
    for assault in sorted(game.assaults, key=lambda assault: game.initiative.index(assault.defender)):
        if game.owner_of(assault.target) and not can_stand(play, assault):
            _give_way(play, assault)
    for assault in game.assaults:
        if game.owner_of(assault.target):
            _join_battle(play, assault)
        else:
            move_in(play, assault)
    if play.campaign.battles:  # otherwise the next step's sheets say it at once
        for assault in (assault for assault in game.assaults if assault.battle is None):
            players = [play.campaign.armies[army].player for army in (assault.attacker, assault.defender)]
            play.tell([one for one in players if one in play.campaign.people], "given_up", assault=assault)


def _withdraw(play: HexPlay, assault: Assault, refuge: str) -> None:
    _check_refuge(play, assault, refuge)
    settings, army, place = play.setup.settings, assault.defender, assault.target
    die = play.roll("withdrawal", army=army, place=place)
    points = play.game.points_at(army, place)
    happen(play, "withdrew", army=army, source=place, target=refuge, points=points, die=die)
    if die <= settings.withdrawal_fails_on:
        lose(play, army, place, points * settings.withdrawal_loss_percent // 100, "withdrawal")
    march(play, army, place, refuge, play.game.points_at(army, place))


def _give_way(play: HexPlay, assault: Assault) -> None:
    army, place = assault.defender, assault.target
    if options := refuges(play, assault):
        _withdraw(play, assault, play.pick("refuge", options, army=army, place=place))
    else:
        lose(play, army, place, play.game.points_at(army, place), "cut_off")


def move_in(play: HexPlay, assault: Assault) -> None:
    army = assault.attacker
    points = min(assault.declared - assault.lost.get(army, 0), play.game.points_at(army, assault.source))
    if points:
        happen(play, "moved_in", army=army, source=assault.source, target=assault.target, points=points)
        march(play, army, assault.source, assault.target, points)


def _join_battle(play: HexPlay, assault: Assault) -> None:
    fitting = missions_for(play.setup, assault.base)
    battle = open_battle(
        play,
        place=assault.target,
        attacker=assault.attacker,
        defender=assault.defender,
        mission=play.pick("mission", fitting, lambda mission: mission.name, place=assault.target),
        points=assault.base,
        days=play.setup.settings.battles_days,
    )
    assault.battle = battle.id
    send_pairing(play, battle)
