"""The orders that the gateway carries out, where the campaign alone shows that they would be accepted."""

from collections.abc import Iterator

from engine.core.options import Blank, Offer, between
from engine.core.orders import requests
from engine.core.orders.accounts import CallMe, Link, SignIn, UseForum, UseMail
from engine.core.orders.offering import never
from engine.core.ruleset import OfferTable
from engine.core.transition import AnyTransition


def _follow(transition: AnyTransition) -> Iterator[Offer]:
    if not transition.actor.follows:
        yield Offer(f"follow {transition.setup.slug}", slug=transition.setup.slug)


def _unfollow(transition: AnyTransition) -> Iterator[Offer]:
    if transition.actor.follows or transition.actor.person in transition.campaign.people:
        yield Offer(f"unfollow {transition.setup.slug}", slug=transition.setup.slug)


def _post_battle(transition: AnyTransition) -> Iterator[Offer]:
    latest = transition.campaign.last_battle
    yield Offer("post battle {battle}", battle=between("number", 1, latest, example=latest))


def _rollback(transition: AnyTransition) -> Iterator[Offer]:
    """One offer for each stretch of the journal that no earlier rollback has voided, the latest first."""
    last = transition.entry.number - 2  # the newest entry is the present state
    for void_from, void_to in (*reversed(transition.campaign.voided), (0, 0)):
        if void_to <= last + 1:
            yield Offer("rollback to {entry}", entry=between("number", void_to + 1, last, example=last))
            last = void_from - 1


OFFERS: OfferTable[AnyTransition] = {
    requests.Help: lambda _: [Offer("help")],
    requests.Digest: lambda _: [Offer("digest")],
    requests.ListStories: lambda _: [Offer("stories")],
    CallMe: lambda _: [Offer("call me {name}", name=Blank("person", "Sam"))],
    requests.Follow: _follow,
    requests.Unfollow: _unfollow,
    requests.PostBattle: _post_battle,
    requests.Rollback: _rollback,
    requests.Undo: never,  # it needs the journal, so the gateway offers it
    Link: never,  # these three need a forum, so the gateway offers them
    UseForum: never,
    UseMail: never,
    SignIn: never,  # it needs a site, so the gateway offers it
    requests.Confirm: never,  # it needs held orders
    requests.CreateCampaign: never,  # these two need a file
    requests.UpdateCampaign: never,
}
