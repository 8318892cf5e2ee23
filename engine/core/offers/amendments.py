"""What a referee can change about the setup and the calendar."""

from collections.abc import Iterator

from engine.core import actions
from engine.core.days import ONE_DAY
from engine.core.lifecycle.amendment import spell
from engine.core.options import Blank, Offer, between
from engine.core.orders.offering import is_accepted, options_for
from engine.core.orders.scripts import MOST_SCRIPTED
from engine.core.orders.sealed import scripted_by
from engine.core.orders.settings import settable
from engine.core.ruleset import OfferTable
from engine.core.transition import AnyTransition

_WORTH_SCRIPTING = ("announce", "give", "hand", "close", "open")


def coming_day(transition: AnyTransition) -> Blank:
    today = transition.today
    return between("date", today + ONE_DAY, today + 366 * ONE_DAY, example=today + 7 * ONE_DAY)


def _set_setting(transition: AnyTransition) -> Iterator[Offer]:
    """Each number and switch, with a value next to the one that it has."""
    for key, value in settable(transition.setup).items():
        if isinstance(value, int | None):
            nearby = [not value] if isinstance(value, bool) else [1000, 7] if value is None else [value + 1, value - 1]
            fitting = (
                text for text in map(spell, nearby) if is_accepted(transition, actions.SetSetting(key, str(text)))
            )
            yield Offer(f"set {key} to {{value}}", setting=key, value=Blank("text", next(fitting, None)))


def _set_end(transition: AnyTransition) -> Iterator[Offer]:
    if not transition.campaign.is_closing and "start" not in transition.campaign.timers:
        yield Offer("set ends to {last_day}", last_day=coming_day(transition))


def _schedule(transition: AnyTransition) -> Iterator[Offer]:
    if len(scripted_by(transition.campaign, transition.actor.person)) < MOST_SCRIPTED:
        for order in (order for order in transition.rules.orders if order.title in _WORTH_SCRIPTING):
            for option in options_for(transition, order):
                yield Offer("on {day}: ", option, day=coming_day(transition))


OFFERS: OfferTable[AnyTransition] = {
    actions.SetSetting: _set_setting,
    actions.SetEnd: _set_end,
    actions.Schedule: _schedule,
    actions.PauseUntil: lambda transition: [Offer("pause until {until}", until=coming_day(transition))],
}
