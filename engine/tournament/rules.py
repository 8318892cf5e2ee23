"""The tournament, put together: each round is paired as soon as the last is settled."""

from itertools import combinations
from typing import Any

from engine.core.battles.pairing import open_battle, send_pairing
from engine.core.events import Refusal
from engine.core.life.ending import begin_closing
from engine.core.missions import missions_for
from engine.core.orders.common import COMMON_ORDERS
from engine.core.orders.declaring import OrderBook
from engine.core.ruleset import RuleSet, Score, Settlement
from engine.core.scoring.victory import award, score, score_battle, score_stories
from engine.core.setup import Mission
from engine.core.state import Army
from engine.tournament.pairing import best_matching, round_robin
from engine.tournament.state import TournamentCampaign, TournamentGame, TournamentPlay, TournamentSetup


def _rivals(campaign: TournamentCampaign) -> list[tuple[str, str]]:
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
        raise Refusal("C28", "too_few_armies")


def _admit(play: TournamentPlay, army: Army) -> None:
    play.game.opponents[army.name], play.game.byes[army.name] = [], 0
    if play.campaign.status != "muster":
        play.game.seats.append(army.name)


def _start(play: TournamentPlay) -> None:
    game, settings = play.game, play.setup.settings
    game.seats = play.shuffle("seat", [army.name for army in play.campaign.active_armies])
    field = len(game.seats)
    enough = (field - 1).bit_length() if settings.pairing == "swiss" else field - 1 + field % 2
    game.rounds = settings.rounds or enough
    _next_round(play)


def _next_round(play: TournamentPlay) -> None:
    campaign, game, settings = play.campaign, play.game, play.setup.settings
    if _is_played_out(campaign):
        begin_closing(play)
        return
    game.round += 1
    play.emit("round", round=game.round, rounds=game.rounds)
    mission = _draw_mission(play)
    planned = round_robin(campaign) if settings.pairing == "round robin" else None
    for army, opponent in planned or best_matching(campaign):
        if opponent is None:
            _give_bye(play, campaign.armies[army])
            continue
        game.opponents[army].append(opponent)
        game.opponents[opponent].append(army)
        battle = open_battle(
            play,
            place=f"Round {game.round}",
            attacker=army,
            defender=opponent,
            mission=mission,
            points=settings.points,
            days=settings.battle_days,
        )
        send_pairing(play, battle)


def _draw_mission(play: TournamentPlay) -> Mission:
    """One for the whole round, and none again while there is a fresh one."""
    fitting = missions_for(play.setup, play.setup.settings.points)
    fresh = [mission for mission in fitting if mission.name not in play.game.missions_played]
    mission = play.pick("mission", fresh or fitting, lambda mission: mission.name, place=f"Round {play.game.round}")
    play.game.missions_played.append(mission.name)
    return mission


def _give_bye(play: TournamentPlay, army: Army) -> None:
    play.game.byes[army.name] += 1
    army.wins += 1
    play.emit("bye", army=army.name, round=play.game.round)
    score(play, army, play.setup.settings.battle_vp.win, "bye")
    play.tell(army.player, "bye", round=play.game.round)


def _settled(play: TournamentPlay, settlements: list[Settlement]) -> None:
    for settlement in settlements:
        for name in settlement.battle.sides if settlement.how == "played" else ():
            result = settlement.result_for(name)
            vp = getattr(play.setup.settings.battle_vp, result)
            score_battle(play, play.campaign.armies[name], vp, result, settlement.battle.id)
    if not play.campaign.battles and not play.campaign.is_closing:
        _next_round(play)


def _scores(campaign: TournamentCampaign) -> dict[str, Score]:
    armies = campaign.armies
    faced = {name: sum(armies[other].vp for other in campaign.game.opponents[name]) for name in armies}
    return {name: Score({"vp": army.vp, "opponents_vp": faced[name]}, faced[name]) for name, army in armies.items()}


def _publish(campaign: TournamentCampaign, view: dict[str, Any]) -> None:
    view.update(round=campaign.game.round, rounds=campaign.game.rounds)


TOURNAMENT = RuleSet(
    name="tournament",
    setup_type=TournamentSetup,
    game_type=TournamentGame,
    orders=OrderBook(*COMMON_ORDERS, award),
    winners_honour="tournament_winner",
    check_start=_check_start,
    admit=_admit,
    start=_start,
    settled=_settled,
    final_scoring=score_stories,
    scores=_scores,
    publish=_publish,
)
