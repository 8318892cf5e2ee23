"""Victory points, for the rule sets that have them. They change only here, so the events sum to the balances."""

from typing import Literal

from engine.core.actions import AwardVp
from engine.core.events import Refusal
from engine.core.names import match, read_pair
from engine.core.orders.armies import active_army
from engine.core.orders.declaring import UNDER_WAY, Order
from engine.core.play import AnyPlay
from engine.core.setup import Count, Table
from engine.core.state import Army


class BattleVp(Table, frozen=True, kw_only=True):
    win: Count = 5
    draw: Count = 3
    loss: Count = 1


def score(play: AnyPlay, army: Army, vp: int, why: str, **facts: object) -> None:
    if vp == 0 or army.retired:
        return
    army.vp += vp
    play.emit("vp", army=army.name, change=vp, total=army.vp, why=why, **facts)


def score_battle(play: AnyPlay, army: Army, vp: int, result: Literal["win", "draw", "loss"], battle: int) -> None:
    army.battle_vp += vp
    score(play, army, vp, result, battle=battle)


def score_stories(play: AnyPlay) -> None:
    for army in play.campaign.active_armies:
        score(play, army, army.story_vp, "stories")  # N27


@Order(
    AwardVp,
    "referee",
    UNDER_WAY,
    usage="award N [story] vp to ARMY [for REASON]",
    example="award 2 vp to Rust Host for the best painted force",
    help="Gives victory points, or takes them with a minus sign. Story points are added at the end.",
)
def award(play: AnyPlay, action: AwardVp) -> None:
    army, reason = _army_and_reason(play, action.army_and_reason)
    if action.vp == 0:
        raise Refusal("N26", "zero")
    if action.story:
        army.story_vp += action.vp
        play.emit("story_vp", army=army.name, change=action.vp, reason=reason)
    else:
        score(play, army, action.vp, "award", reason=reason)
    play.tell(army.player, "news")


def _army_and_reason(play: AnyPlay, text: str) -> tuple[Army, str]:
    at = text.lower().find(" for ")
    if at < 0 or match(text, play.campaign.armies):
        return active_army(play, text), ""
    return read_pair(text[:at], "for", text[at + 5 :], lambda army, reason: (active_army(play, army), reason))
