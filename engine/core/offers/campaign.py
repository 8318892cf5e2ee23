"""What can be ordered about the campaign, its armies and its people."""

from collections.abc import Iterator
from copy import copy
from itertools import count

from engine.core import actions
from engine.core.days import ONE_DAY
from engine.core.events import passes
from engine.core.lifecycle.phases import check_start
from engine.core.options import Blank, Offer, between, new_name, one_of
from engine.core.orders.offering import is_accepted, options_for
from engine.core.orders.sealed import droppable
from engine.core.ruleset import OfferTable
from engine.core.transition import AnyTransition

LARGEST_GIFT = 1_000_000
SOME_TEXT = Blank("text", "The line holds.")


def _active_armies(transition: AnyTransition) -> list[str]:
    return [army.name for army in transition.campaign.active_armies]


def _new_address(transition: AnyTransition) -> Blank:
    known = {*(army.player for army in transition.campaign.armies.values()), *transition.setup.referees}
    addresses = (f"newcomer{number}@club.example" for number in count(1))
    return Blank("address", next(address for address in addresses if address not in known))


def _join(transition: AnyTransition) -> Iterator[Offer]:
    slug, army = transition.setup.slug, new_name("New Army", transition.campaign.armies)
    if transition.acting_for is None and is_accepted(transition, actions.Join(slug, str(army.example))):
        yield Offer(f"join {slug} as {{army}}", slug=slug, army=army)


def _away(transition: AnyTransition) -> Iterator[Offer]:
    army = transition.army
    leaves = max(army.away_until or transition.now, transition.now).astimezone(transition.campaign.zone).date()
    days_left = transition.setup.settings.away_days - army.away_days_used
    yield Offer("away until {until}", until=between("date", leaves + ONE_DAY, leaves + days_left * ONE_DAY))


def _say(transition: AnyTransition) -> Iterator[Offer]:
    others = [army for army in _active_armies(transition) if army != transition.army.name]
    yield Offer("say to {army}\n{lines}\nend", army=one_of("army", [*others, "all"]), lines=SOME_TEXT)


def _story(_: AnyTransition) -> Iterator[Offer]:
    yield Offer("story {title}\n{lines}\nend", title=new_name("The Long Night"), lines=SOME_TEXT)


def _drop_order(transition: AnyTransition) -> Iterator[Offer]:
    free = droppable(transition)
    number = one_of("number", (sealed.number for sealed in free), (sealed.text for sealed in free))
    yield Offer("drop order {number}", number=number)


def _start(transition: AnyTransition) -> Iterator[Offer]:
    if passes(check_start, transition):
        yield Offer("start")


def _team(transition: AnyTransition) -> Iterator[Offer]:
    campaign = transition.campaign
    name = new_name("The Compact", (army.team for army in campaign.armies.values() if army.team))
    free = [
        army
        for army in _active_armies(transition)
        if campaign.status == "muster" or is_accepted(transition, actions.Team(str(name.example), army))
    ]
    yield Offer("team {name}: {armies}", name=name, armies=one_of("army", free))


def _replace(transition: AnyTransition) -> Iterator[Offer]:
    army = one_of("army", _active_armies(transition))
    yield Offer("replace {army} with {address}", army=army, address=_new_address(transition))


def _retire_army(transition: AnyTransition) -> Iterator[Offer]:
    yield Offer("retire army {army}", army=one_of("army", _active_armies(transition)))


def _award(transition: AnyTransition) -> Iterator[Offer]:
    vp, army = between("number", 1, LARGEST_GIFT), one_of("army", _active_armies(transition))
    yield Offer("award {vp} vp to {army_and_reason}", vp=vp, army_and_reason=army)
    yield Offer("award {vp} {story} vp to {army_and_reason}", vp=vp, story="story", army_and_reason=army)


def _remove_referee(transition: AnyTransition) -> Iterator[Offer]:
    if len(transition.setup.referees) > 1:
        yield Offer("remove referee {address}", address=one_of("address", transition.setup.referees))


def _act_for(transition: AnyTransition) -> Iterator[Offer]:
    orders = [order for order in transition.rules.orders if order.may_be_by_proxy]
    for army in transition.campaign.armies.values():
        proxy = copy(transition)
        proxy.acting_for, proxy.by_proxy = army, True
        for order in orders:
            for option in options_for(proxy, order):
                yield Offer("as {army}: ", option, army=army.name)


OFFERS: OfferTable[AnyTransition] = {
    actions.Join: _join,
    actions.Away: _away,
    actions.Say: _say,
    actions.Story: _story,
    actions.DropOrder: _drop_order,
    actions.DropAllOrders: lambda transition: [Offer("drop all orders")] if droppable(transition) else [],
    actions.Start: _start,
    actions.Team: _team,
    actions.Replace: _replace,
    actions.RetireArmy: _retire_army,
    actions.AwardVp: _award,
    actions.Announce: lambda _: [Offer("announce\n{lines}\nend", lines=SOME_TEXT)],
    actions.Invite: lambda transition: [Offer("invite {address}", address=_new_address(transition))],
    actions.AddReferee: lambda transition: [Offer("add referee {address}", address=_new_address(transition))],
    actions.RemoveReferee: _remove_referee,
    actions.ActFor: _act_for,
}
