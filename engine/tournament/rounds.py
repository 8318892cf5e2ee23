"""Opening a round, with its battles and its bye (C28)."""

from itertools import combinations

from engine.core.battles.pairing import open_battle, send_pairing
from engine.core.ending import begin_closing
from engine.core.ids import ArmyName
from engine.core.missions import missions_for
from engine.core.outputs.draws import MissionDraw
from engine.core.scoring.victory import score
from engine.core.setup import Mission
from engine.core.state import Army
from engine.tournament.outputs import ByeGiven, ByeNotice, RoundPaired
from engine.tournament.pairing import Pairing, best_matching, round_robin
from engine.tournament.state import TournamentCampaign, TournamentTransition


def rivals_in(campaign: TournamentCampaign) -> list[tuple[ArmyName, ArmyName]]:
    armies = [army.name for army in campaign.active_armies]
    return [pair for pair in combinations(armies, 2) if not campaign.allied(*pair)]


def _is_played_out(campaign: TournamentCampaign) -> bool:
    """Drop-outs and teams can leave a round robin with nothing but rematches before its last round."""
    game, settings, rivals = campaign.game, campaign.setup.settings, rivals_in(campaign)
    if settings.pairing == "round robin" and settings.rounds is None:
        rivals = [(one, other) for one, other in rivals if other not in game.opponents[one]]
    return game.round >= game.rounds or not rivals


def next_round(transition: TournamentTransition) -> None:
    campaign, game = transition.campaign, transition.game
    if _is_played_out(campaign):
        begin_closing(transition)
        return
    game.round += 1
    game.on_bye, game.latecomers = [], []
    transition.emit(RoundPaired(round=game.round, rounds=game.rounds))
    mission = _draw_mission(transition)
    seat(transition, _pairings(campaign), mission)
    game.fixed_pairs = []


def _pairings(campaign: TournamentCampaign) -> list[Pairing]:
    """The referees' own come first (T4)."""
    game = campaign.game
    fixed = [pair for pair in game.fixed_pairs if {pair, pair[::-1]} & set(rivals_in(campaign))]
    game.has_left_plan |= bool(fixed)
    if campaign.setup.settings.pairing == "round robin" and (planned := round_robin(campaign)):
        return planned
    rest = [name for name in game.seats if not campaign.armies[name].retired and all(name not in p for p in fixed)]
    return [*fixed, *best_matching(campaign, rest)]


def _draw_mission(transition: TournamentTransition) -> Mission:
    """One for the whole round, and none again while there is a fresh one."""
    fitting = missions_for(transition.setup, transition.setup.settings.points)
    fresh = [mission for mission in fitting if mission.name not in transition.game.missions_played]
    mission = transition.pick(
        MissionDraw(place=place_of_round(transition.campaign)), fresh or fitting, lambda mission: mission.name
    )
    transition.game.missions_played.append(mission.name)
    return mission


def place_of_round(campaign: TournamentCampaign) -> str:
    return f"Round {campaign.game.round}"


def seat(transition: TournamentTransition, pairings: list[Pairing], mission: Mission) -> None:
    game, settings = transition.game, transition.setup.settings
    for army, opponent in pairings:
        if opponent is None:
            _give_bye(transition, transition.campaign.armies[army])
            continue
        game.opponents[army].append(opponent)
        game.opponents[opponent].append(army)
        battle = open_battle(
            transition,
            place=place_of_round(transition.campaign),
            attacker=army,
            defender=opponent,
            mission=mission,
            points=settings.points,
            days=settings.battle_days,
        )
        send_pairing(transition, battle)


def _give_bye(transition: TournamentTransition, army: Army) -> None:
    transition.game.byes[army.name] += 1
    transition.game.on_bye.append(army.name)
    army.wins += 1
    transition.emit(ByeGiven(army=army.name, round=transition.game.round))
    score(transition, army, transition.setup.settings.battle_vp.win, "bye")
    transition.notify(army.player, ByeNotice(round=transition.game.round))
