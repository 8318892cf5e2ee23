"""The table: who is ahead, and by what."""

from msgspec import Struct

from engine.core.ids import ArmyName
from engine.core.ruleset import AnyRuleSet
from engine.core.state import AnyCampaign


class Standing(Struct):
    rank: int  # a tie shares a rank (N28)
    army: ArmyName
    faction: str
    team: str | None
    retired: bool
    score: int
    figures: dict[str, int]
    record: tuple[int, int, int]  # played battles won, drawn and lost
    to_come: int = 0  # what the final count would add to the score today (N27)


def standings(rules: AnyRuleSet, campaign: AnyCampaign) -> list[Standing]:
    """Best first. A retired army is barred from winning (C17), so it comes last."""
    scores = rules.scores(campaign)
    merit = {
        name: (not army.retired, next(iter(scores[name].figures.values())), scores[name].tiebreak)
        for name, army in campaign.armies.items()
    }
    ranked = sorted(campaign.armies.values(), key=lambda army: merit[army.name], reverse=True)
    order = [merit[army.name] for army in ranked]
    return [
        Standing(
            rank=order.index(merit[army.name]) + 1,
            army=army.name,
            faction=army.faction,
            team=army.team,
            retired=army.retired,
            score=merit[army.name][1],
            figures=scores[army.name].figures,
            record=(army.wins, army.draws, army.losses),
            to_come=0 if army.retired or campaign.status == "ended" else scores[army.name].to_come + army.story_vp,
        )
        for army in ranked
    ]


def team_scores(table: list[Standing]) -> dict[str, int]:
    """C5: a team's score is its members' sum. Best first."""
    teams = dict.fromkeys(line.team for line in table if line.team)
    totals = {team: sum(line.score for line in table if line.team == team) for team in teams}
    return dict(sorted(totals.items(), key=lambda total: -total[1]))
