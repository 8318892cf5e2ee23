"""Victory points, for the rule sets that have them. They change only here, so the events sum to the balances."""

from typing import Literal

from msgspec import UNSET, UnsetType

from engine.core.outputs.events import VpCause, VpChanged
from engine.core.setup import Count, Table
from engine.core.state import Army
from engine.core.transition import AnyTransition


class BattleVp(Table, frozen=True, kw_only=True):
    win: Count = 5
    draw: Count = 3
    loss: Count = 1


def score(
    transition: AnyTransition,
    army: Army,
    vp: int,
    why: VpCause,
    *,
    battle: int | UnsetType = UNSET,
    nodes: int | UnsetType = UNSET,
    reason: str | UnsetType = UNSET,
) -> None:
    if vp == 0 or army.retired:
        return
    army.vp += vp
    transition.emit(
        VpChanged(army=army.name, change=vp, total=army.vp, why=why, battle=battle, nodes=nodes, reason=reason)
    )


def score_battle(
    transition: AnyTransition, army: Army, vp: int, result: Literal["win", "draw", "loss"], battle: int
) -> None:
    army.battle_vp += vp
    score(transition, army, vp, result, battle=battle)


def rescore(transition: AnyTransition, army: Army, vp: int, scored: list[VpChanged], battle: int) -> None:
    """A corrected battle is worth so much to an army, in place of what it has scored (C44)."""
    had = sum(change.change for change in scored if change.army == army.name)
    army.battle_vp += vp - had
    score(transition, army, vp - had, "correction", battle=battle)


def score_stories(transition: AnyTransition) -> None:
    for army in transition.campaign.active_armies:
        score(transition, army, army.story_vp, "stories")  # N27
