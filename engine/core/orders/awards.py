"""A referee's award of victory points, for the rule sets that have them (N26)."""

from engine.core.actions import AwardVp
from engine.core.events import Refusal
from engine.core.names import match, read_pair
from engine.core.order_book import UNDER_WAY, Order
from engine.core.orders.armies import active_army
from engine.core.outputs.events import StoryVpAwarded
from engine.core.outputs.notices import News
from engine.core.outputs.refusals import ZeroAward
from engine.core.scoring.victory import score
from engine.core.state import Army
from engine.core.transition import AnyTransition


@Order(
    AwardVp,
    "referee",
    UNDER_WAY,
    title="award",
    usage="award N [story] vp to ARMY [for REASON]",
    example="award 2 vp to Rust Host for the best painted force",
    help="Gives victory points, or takes them with a minus sign. Story points are added at the end.",
    everyday=False,
    ending="free text",
)
def award(transition: AnyTransition, action: AwardVp) -> None:
    army, reason = _army_and_reason(transition, action.army_and_reason)
    if action.vp == 0:
        raise Refusal("N26", ZeroAward())
    if action.story:
        army.story_vp += action.vp
        transition.emit(StoryVpAwarded(army=army.name, change=action.vp, reason=reason))
    else:
        score(transition, army, action.vp, "award", reason=reason)
    transition.notify(army.player, News())


def _army_and_reason(transition: AnyTransition, text: str) -> tuple[Army, str]:
    at = text.lower().find(" for ")
    if at < 0 or match(text, transition.campaign.armies):
        return active_army(transition, text), ""
    return read_pair(text[:at], "for", text[at + 5 :], lambda army, reason: (active_army(transition, army), reason))
