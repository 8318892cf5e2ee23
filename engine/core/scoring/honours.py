"""Honours and ratings (C20 to C27). A career is worked out from merits, so a rollback need only remove those."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean

from msgspec.structs import replace

from engine.core.events import Award, Duel, Honour, Merit, Revision, Revocation
from engine.core.ids import ArmyName, PersonId
from engine.core.scoring.standings import Standing, team_scores
from engine.core.state import AnyCampaign

FIRST_RATING = 1100
K_FACTOR = 32
_WINS_TO_EXCEED: dict[Honour, int] = {"victor": 1, "veteran": 10}  # C20, C21


@dataclass
class Career:
    rating: float = FIRST_RATING
    played: int = 0
    wins: int = 0
    honours: Counter[Honour] = field(default_factory=Counter)


def as_corrected(merits: Iterable[tuple[int, int, Merit]]) -> list[Duel | Award]:
    """Each merit comes with its campaign and entry, in the order of earning."""
    standing: dict[tuple[object, ...], Duel | Award] = {}
    duels: Counter[tuple[int, int]] = Counter()
    for campaign, entry, merit in merits:
        match merit:
            case Duel():
                standing[campaign, entry, duels[campaign, entry]] = merit
                duels[campaign, entry] += 1
            case Revision() if isinstance(duel := standing.get((campaign, merit.entry, merit.index)), Duel):
                standing[campaign, merit.entry, merit.index] = replace(duel, outcome=merit.outcome)
            case Award():
                standing[campaign, merit.person, merit.honour] = merit
            case Revocation():
                standing.pop((campaign, merit.person, merit.honour), None)
    return list(standing.values())


def careers(merits: Iterable[Duel | Award]) -> dict[PersonId, Career]:
    """Each person's career, from all merits in the order that they were earned."""
    people: dict[PersonId, Career] = defaultdict(Career)
    for merit in merits:
        if isinstance(merit, Duel):
            attackers = [people[person] for person in (merit.attacker, *merit.attackers_allies)]
            defenders = [people[person] for person in (merit.defender, *merit.defenders_allies)]
            _fight(attackers, defenders, merit)
        elif merit.honour == "storyteller":
            people[merit.person].honours["storyteller"] = 1  # C26: once
        else:
            people[merit.person].honours[merit.honour] += 1
    return dict(people)


def _fight(attackers: list[Career], defenders: list[Career], duel: Duel) -> None:
    """A side of several is rated as their mean (C33)."""
    gap = fmean(career.rating for career in defenders) - fmean(career.rating for career in attackers)
    change = K_FACTOR * ({"attacker": 1, "draw": 0.5, "defender": 0}[duel.outcome] - 1 / (1 + 10 ** (gap / 400)))
    for side, members, gain in (("attacker", attackers, change), ("defender", defenders, -change)):
        for career in members:
            career.rating += gain
            career.played += 1
            career.wins += duel.outcome == side
            for honour, wins in _WINS_TO_EXCEED.items():
                if career.wins > wins:
                    career.honours[honour] = 1


def final_honours(campaign: AnyCampaign, table: list[Standing], for_winning: Honour) -> list[tuple[ArmyName, Honour]]:
    """The honours that armies earn when their campaign ends."""
    armies = campaign.active_armies
    most_from_battles = max((army.battle_vp for army in armies), default=0)
    teams = team_scores(table)
    sizes = Counter(line.team for line in table)
    to_beat = max(
        (teams.get(line.team or "", line.score) for line in table if line.army in campaign.winners), default=0
    )
    earned: dict[Honour, list[ArmyName]] = {
        for_winning: campaign.winners,  # C22, C23
        "battle_honours": [  # C24
            army.name
            for army in armies
            if 0 < army.battle_vp == most_from_battles and army.name not in campaign.winners
        ],
        "team_honours": [
            army.name for army in armies if army.team and sizes[army.team] > 1 and teams[army.team] > to_beat
        ],
        "storyteller": [army.name for army in armies if army.story_vp > 0],  # C26
    }
    return [(army, honour) for honour, names in earned.items() for army in names]
