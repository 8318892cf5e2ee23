"""The week's best story. Each angle is a block of the `headlines` template, and the first that fits is taken."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from digests.editions.battles import BattleNote
from digests.editions.model import Edition
from engine.core.events import facts_of
from engine.core.outputs.events import RolledBack, StoryPosted

Angle = tuple[str, dict[str, Any]]

_SWEEP = 3  # places taken by one army
_UPSET = 3  # places in the table between the winner and a loser who stood higher


def angle_of(edition: Edition) -> Angle:
    angles = (_of_the_campaign(edition), _of_the_fighting(edition), _of_a_slow_week(edition))
    return next(angle for group in angles for angle in group)


def _of_the_campaign(edition: Edition) -> Iterator[Angle]:
    if edition.kind == "final":
        yield "crowned", {}
    if any(act.event.is_a(RolledBack) for act in edition.acts):
        yield "rolled_back", {}
    if edition.status != "running":
        yield edition.status, {}
    led_before = [army for army, rank in _ranks_before(edition).items() if rank == 1]
    if len(edition.leaders) == 1 and led_before and led_before != [edition.leaders[0].army]:
        yield "new_leader", {"army": edition.leaders[0].army}


def _of_the_fighting(edition: Edition) -> Iterator[Angle]:
    settled = [battle for battle in edition.results if battle.status == "settled" and battle.ended]
    if played := [battle for battle in settled if battle.how == "played"]:
        best = max(played, key=lambda b: (b.winner is not None, b.total, _upset(edition, b), b.points))
        won = "rout" if best.total else "upset" if _upset(edition, best) >= _UPSET else "victory"
        yield won if best.winner else "draw", {"battle": best}
    if seized := [ground for ground in edition.ground if ground.army and ground.loser]:
        yield "seized", {"ground": seized[-1]}
    if settled:
        yield str(settled[-1].how), {"battle": settled[-1]}
    if edition.number == 1 and not edition.pending:
        yield "begun", {}
    takers = Counter(ground.army for ground in edition.ground if ground.army)
    for army, places in takers.most_common(1):
        if places >= _SWEEP and not edition.pending:
            yield "sweep", {"army": army, "places": places}


def _ranks_before(edition: Edition) -> dict[str, int]:
    return {line.army: line.rank + line.movement.places for line in edition.table if line.movement}


def _upset(edition: Edition, battle: BattleNote) -> int:
    ranks_before = _ranks_before(edition)
    if battle.winner in ranks_before and battle.loser in ranks_before:
        return ranks_before[battle.winner] - ranks_before[battle.loser]
    return 0


def _of_a_slow_week(edition: Edition) -> Iterator[Angle]:
    if edition.pending:
        yield "looming", {"battle": edition.pending[-1]}
    if taken := [ground for ground in edition.ground if ground.army]:
        yield "advance", {"ground": taken[-1]}
    if stories := facts_of(StoryPosted, edition.writings):
        yield "story", stories[-1].facts
    yield "quiet", {}
