"""A referee's own pairing of two armies, in this round or the next (T4)."""

from engine.core.battles.pairing import call_off
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import read_pair
from engine.core.order_book import BEFORE_CLOSING, Order
from engine.core.orders.armies import active_army
from engine.core.outputs.notices import News
from engine.core.scoring.victory import score
from engine.core.state import Battle
from engine.tournament.actions import Pair
from engine.tournament.outputs import (
    AlreadyPaired,
    ByeWithdrawn,
    NoRoundLeft,
    NotRivals,
    OwnPairing,
    PairFixed,
    PairingWithdrawn,
)
from engine.tournament.pairing import best_matching
from engine.tournament.rounds import place_of_round, seat
from engine.tournament.state import TournamentCampaign, TournamentTransition

_Two = tuple[ArmyName, ArmyName]


@Order(
    Pair,
    "referee",
    BEFORE_CLOSING,
    title="pair",
    usage="pair ARMY with ARMY",
    example="pair Rust Host with Pale Court",
    help="Makes two armies meet: in this round if neither has played yet, and otherwise in the next.",
    ending="known name",
    telltale="pair .+ with",
)
def pair(transition: TournamentTransition, action: Pair) -> None:
    def read(one: str, other: str) -> _Two:
        return active_army(transition, one).name, active_army(transition, other).name

    campaign, game = transition.campaign, transition.game
    two = read_pair(action.army, "with", action.opponent, read)
    check_pair(transition, two)
    is_now, own = _is_for_this_round(campaign, two), transition.acting_for
    is_own = own is not None and own.name in _concerned(campaign, two)
    transition.emit(PairFixed(*two, round=game.round if is_now else game.round + 1, is_own=is_own))
    if is_now:
        _pair_again(transition, two)
    else:
        game.fixed_pairs = [*(fixed for fixed in game.fixed_pairs if not set(fixed) & set(two)), two]
        transition.notify([campaign.armies[name].player for name in two], News())


def check_pair(transition: TournamentTransition, two: _Two) -> None:
    campaign, game = transition.campaign, transition.game
    if campaign.allied(*two):
        raise Refusal("T4", NotRivals(*two))
    for battle in _unplayed(campaign, two):
        if set(battle.sides) == set(two):
            raise Refusal("T4", AlreadyPaired(battle=battle.id))
    is_last_round = campaign.is_closing or 0 < game.rounds <= game.round
    if is_last_round and not _is_for_this_round(campaign, two):
        raise Refusal("T4", NoRoundLeft())
    players = {campaign.armies[name].player for name in _concerned(campaign, two)}
    if transition.actor.person in players and set(transition.setup.referees) - players:
        raise Refusal("C4", OwnPairing())


def _unplayed(campaign: TournamentCampaign, armies: _Two) -> list[Battle]:
    battles = (battle for battle in campaign.battles.values() if battle.place == place_of_round(campaign))
    return [battle for battle in battles if battle.report is None and set(battle.sides) & set(armies)]


def _is_for_this_round(campaign: TournamentCampaign, two: _Two) -> bool:
    waiting = {name for battle in _unplayed(campaign, two) for name in battle.sides}
    return not campaign.is_closing and set(two) <= {*waiting, *campaign.game.on_bye, *campaign.game.latecomers}


def _left_over(campaign: TournamentCampaign, two: _Two) -> list[ArmyName]:
    """Those who lose their opponent. One alone meets whoever else has no game, if anyone can."""
    left = [name for battle in _unplayed(campaign, two) for name in battle.sides if name not in two]
    idle = [name for name in (*campaign.game.on_bye, *campaign.game.latecomers) if name not in two]
    if len(left) == 1:
        left += [name for name in idle if not campaign.armies[name].retired and not campaign.allied(name, left[0])][:1]
    return left


def _concerned(campaign: TournamentCampaign, two: _Two) -> list[ArmyName]:
    return [*two, *(_left_over(campaign, two) if _is_for_this_round(campaign, two) else ())]


def _pair_again(transition: TournamentTransition, two: _Two) -> None:
    campaign, game = transition.campaign, transition.game
    left = _left_over(campaign, two)
    mission = next(battle.mission for battle in campaign.paired_battles)
    for battle in _unplayed(campaign, two):
        for name in battle.sides:
            game.opponents[name].remove(battle.opponent_of(name))
        call_off(transition, battle, PairingWithdrawn(battle.id, *battle.sides))
    for name in (*two, *left):
        if name in game.on_bye:
            _withdraw_bye(transition, name)
        elif name in game.latecomers:
            game.latecomers.remove(name)
    game.has_left_plan = True
    transition.refereeing = False  # what follows is the rules' doing
    seat(transition, [two, *best_matching(campaign, left)], mission)


def _withdraw_bye(transition: TournamentTransition, name: ArmyName) -> None:
    army, game = transition.campaign.armies[name], transition.game
    game.on_bye.remove(name)
    game.byes[name] -= 1
    army.wins -= 1
    transition.emit(ByeWithdrawn(army=name, round=game.round))
    score(transition, army, -transition.setup.settings.battle_vp.win, "bye_withdrawn")
