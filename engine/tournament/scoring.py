"""What a battle scores, and how armies rank (C28, T1, T2)."""

from engine.core.ids import ArmyName
from engine.core.outputs.events import VpChanged
from engine.core.ruleset import Correction, Score, Settlement
from engine.core.scoring.victory import rescore, score, score_battle
from engine.core.state import Army
from engine.tournament.state import TournamentCampaign, TournamentGame, TournamentSetup, TournamentTransition


def score_settlement(transition: TournamentTransition, settlement: Settlement) -> None:
    battle, settings, armies = settlement.battle, transition.setup.settings, transition.campaign.armies
    if settlement.how == "played":
        for name in battle.sides:
            result = settlement.result_for(name)
            score_battle(transition, armies[name], getattr(settings.battle_vp, result), result, battle.id)
        _note_margin(transition.game, settlement)
    elif settlement.how == "forfeit" and settings.forfeit_as_bye and (winner := settlement.winner):
        transition.game.forfeits_won.append(winner)
        armies[winner].wins += 1
        score(transition, armies[winner], settings.battle_vp.win, "forfeit", battle=battle.id)


def put_right(transition: TournamentTransition, correction: Correction[TournamentSetup, TournamentGame]) -> None:
    """C44. Rounds that have been paired since stand."""
    game, armies, was, now = transition.game, transition.campaign.armies, correction.was, correction.now
    values, scored = (
        (correction.before or transition.campaign).setup.settings.battle_vp,
        correction.of_battle(VpChanged),
    )
    if was.how == "forfeit" and was.winner and any(change.why == "forfeit" for change in scored):  # T1
        game.forfeits_won.remove(was.winner)
        armies[was.winner].wins -= 1
        armies[was.winner].battle_vp += sum(change.change for change in scored)  # which `rescore` takes back
    for name in () if now.battle.is_challenge else now.battle.sides:  # C33, C34: only a pairing scores here
        rescore(transition, armies[name], getattr(values, now.result_for(name)), scored, now.battle.id)
    game.margins.pop(now.battle.id, None)
    _note_margin(game, now)


def _note_margin(game: TournamentGame, settlement: Settlement) -> None:
    battle = settlement.battle
    if settlement.score and not battle.is_challenge:
        lead = settlement.score[0] - settlement.score[1]
        game.margins[battle.id] = {battle.attacker: lead, battle.defender: -lead}


def scores(campaign: TournamentCampaign) -> dict[ArmyName, Score]:
    return {name: _score_of(campaign, army) for name, army in campaign.armies.items()}


def _score_of(campaign: TournamentCampaign, army: Army) -> Score:
    tiebreaks = {"opponents_vp": sum(campaign.armies[other].vp for other in campaign.game.opponents[army.name])}
    if campaign.setup.settings.game_scores_break_ties:
        tiebreaks = {"margin": _margin_of(campaign.game, army.name)} | tiebreaks
    return Score({"vp": army.vp} | tiebreaks, tuple(tiebreaks.values()))


def _margin_of(game: TournamentGame, army: ArmyName) -> int:
    """T2. A win with no game counts as an average one, so that it costs its army no place."""
    margins = [sides[army] for sides in game.margins.values() if army in sides]
    won_by = [margin for margin in margins if margin > 0]
    return sum(margins) + (game.free_wins(army) * sum(won_by) // len(won_by) if won_by else 0)
