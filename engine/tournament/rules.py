"""The tournament, put together: each round is paired as soon as the last is settled."""

from itertools import combinations

from msgspec.structs import asdict

from engine.core.battles.pairing import open_battle, send_pairing
from engine.core.ending import begin_closing
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.missions import missions_for
from engine.core.order_book import OrderBook
from engine.core.orders.awards import award
from engine.core.orders.common import COMMON_ORDERS
from engine.core.outputs.draws import MissionDraw
from engine.core.outputs.refusals import TooFewArmies
from engine.core.outputs.state import PublicState
from engine.core.ruleset import RuleSet, Score, Settlement
from engine.core.scoring.victory import score, score_battle, score_stories
from engine.core.setup import Mission
from engine.core.state import Army
from engine.tournament.options import OFFERS
from engine.tournament.outputs import ByeGiven, ByeNotice, PublicTournamentState, RoundPaired, SeatDraw
from engine.tournament.pairing import best_matching, round_robin
from engine.tournament.state import TournamentCampaign, TournamentGame, TournamentSetup, TournamentTransition


def _rivals(campaign: TournamentCampaign) -> list[tuple[ArmyName, ArmyName]]:
    armies = [army.name for army in campaign.active_armies]
    return [pair for pair in combinations(armies, 2) if not campaign.allied(*pair)]


def _is_played_out(campaign: TournamentCampaign) -> bool:
    """Drop-outs and teams can leave a round robin with nothing but rematches before its last round."""
    game, settings, rivals = campaign.game, campaign.setup.settings, _rivals(campaign)
    if settings.pairing == "round robin" and settings.rounds is None:
        rivals = [(one, other) for one, other in rivals if other not in game.opponents[one]]
    return game.round >= game.rounds or not rivals


def _check_start(campaign: TournamentCampaign) -> None:
    if not _rivals(campaign):
        raise Refusal("C28", TooFewArmies())


def _admit(transition: TournamentTransition, army: Army) -> None:
    transition.game.opponents[army.name], transition.game.byes[army.name] = [], 0
    if transition.campaign.status != "muster":
        transition.game.seats.append(army.name)


def _start(transition: TournamentTransition) -> None:
    game, settings = transition.game, transition.setup.settings
    game.seats = transition.shuffle(SeatDraw, [army.name for army in transition.campaign.active_armies])
    field = len(game.seats)
    enough = (field - 1).bit_length() if settings.pairing == "swiss" else field - 1 + field % 2
    game.rounds = settings.rounds or enough
    _next_round(transition)


def _amended(transition: TournamentTransition, before: TournamentSetup) -> None:
    """The round in hand is played out, however few are now asked for (C42)."""
    game, rounds = transition.game, transition.setup.settings.rounds
    if game.round and rounds and rounds != before.settings.rounds:
        game.rounds = max(rounds, game.round)


def _next_round(transition: TournamentTransition) -> None:
    campaign, game, settings = transition.campaign, transition.game, transition.setup.settings
    if _is_played_out(campaign):
        begin_closing(transition)
        return
    game.round += 1
    transition.emit(RoundPaired(round=game.round, rounds=game.rounds))
    mission = _draw_mission(transition)
    planned = round_robin(campaign) if settings.pairing == "round robin" else None
    for army, opponent in planned or best_matching(campaign):
        if opponent is None:
            _give_bye(transition, campaign.armies[army])
            continue
        game.opponents[army].append(opponent)
        game.opponents[opponent].append(army)
        battle = open_battle(
            transition,
            place=f"Round {game.round}",
            attacker=army,
            defender=opponent,
            mission=mission,
            points=settings.points,
            days=settings.battle_days,
        )
        send_pairing(transition, battle)


def _draw_mission(transition: TournamentTransition) -> Mission:
    """One for the whole round, and none again while there is a fresh one."""
    fitting = missions_for(transition.setup, transition.setup.settings.points)
    fresh = [mission for mission in fitting if mission.name not in transition.game.missions_played]
    mission = transition.pick(
        MissionDraw(place=f"Round {transition.game.round}"), fresh or fitting, lambda mission: mission.name
    )
    transition.game.missions_played.append(mission.name)
    return mission


def _give_bye(transition: TournamentTransition, army: Army) -> None:
    transition.game.byes[army.name] += 1
    army.wins += 1
    transition.emit(ByeGiven(army=army.name, round=transition.game.round))
    score(transition, army, transition.setup.settings.battle_vp.win, "bye")
    transition.notify(army.player, ByeNotice(round=transition.game.round))


def _settled(transition: TournamentTransition, settlements: list[Settlement]) -> None:
    for settlement in settlements:
        for name in settlement.battle.sides if settlement.how == "played" else ():
            result = settlement.result_for(name)
            vp = getattr(transition.setup.settings.battle_vp, result)
            score_battle(transition, transition.campaign.armies[name], vp, result, settlement.battle.id)
    if not transition.campaign.battles and not transition.campaign.is_closing:
        _next_round(transition)


def _scores(campaign: TournamentCampaign) -> dict[ArmyName, Score]:
    armies = campaign.armies
    faced = {name: sum(armies[other].vp for other in campaign.game.opponents[name]) for name in armies}
    return {name: Score({"vp": army.vp, "opponents_vp": faced[name]}, faced[name]) for name, army in armies.items()}


def _publish(campaign: TournamentCampaign, common: PublicState) -> PublicTournamentState:
    return PublicTournamentState(**asdict(common), round=campaign.game.round, rounds=campaign.game.rounds)


TOURNAMENT = RuleSet(
    name="tournament",
    setup_type=TournamentSetup,
    game_type=TournamentGame,
    orders=OrderBook(*COMMON_ORDERS, award),
    offers=OFFERS,
    winners_honour="tournament_winner",
    check_start=_check_start,
    amended=_amended,
    admit=_admit,
    start=_start,
    settled=_settled,
    final_scoring=score_stories,
    scores=_scores,
    publish=_publish,
)
