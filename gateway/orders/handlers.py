"""The one table of how each action is carried out. An action that is not in it is the engine's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine import steps
from engine.core.actions import Action, AddPhotos, Join, RemovePhoto, RemoveWriteUp, Roster, Say, Status, WriteUp
from engine.core.events import Refusal
from engine.core.orders import requests
from engine.core.orders.accounts import (
    AddAddress,
    CallMe,
    Link,
    LinkWithCode,
    NewKey,
    RemoveAddress,
    SignIn,
    UseAddress,
    UseForum,
    UseMail,
)
from engine.rulesets import declaration_of
from gateway.orders import (
    accounts,
    campaign_files,
    contributions,
    enquiries,
    held_orders,
    journal,
    links,
    listings,
    names,
    passing,
    refusals,
    sign_in,
    undo,
)
from gateway.orders.request import Request, Result


def _show_status(request: Request, action: Status) -> Result:
    return Result(
        [accounts.addresses_of(request)], steps.apply(request.campaign, request.actor, action, request.inputs)
    )


@dataclass(frozen=True)
class Handler:
    run: Callable[[Request, Any], Result] = contributions.apply_with_pictures
    names_campaign: bool = False  # its `slug`, if given, says which campaign it and the lines below are for
    has_side_effects: bool = False  # beyond the entry that it gives, so it cannot be tried in a dry run
    effect_grows: bool = False  # with every entry, so what was shown of it holds only until the next


_ENGINES = Handler()
_HANDLERS: dict[type[Action], Handler] = {
    Join: Handler(names_campaign=True),
    Status: Handler(_show_status),
    Say: Handler(passing.say),
    Roster: Handler(enquiries.show_roster),
    WriteUp: Handler(contributions.tell_of_battle),
    AddPhotos: Handler(contributions.tell_of_battle),
    RemovePhoto: Handler(contributions.remove_photo),
    RemoveWriteUp: Handler(contributions.remove_write_up),
    CallMe: Handler(names.call_me),
    requests.ListPlayers: Handler(listings.list_players),
    requests.ListBattles: Handler(listings.list_battles),
    requests.ListStories: Handler(listings.list_stories),
    requests.Help: Handler(enquiries.show_help),
    requests.ListCampaigns: Handler(enquiries.list_campaigns),
    requests.UseCampaign: Handler(enquiries.use_campaign, names_campaign=True),
    requests.Check: Handler(enquiries.begin_dry_run),
    requests.ShowMap: Handler(enquiries.send_map),
    requests.Digest: Handler(enquiries.send_digest),
    requests.PostBattle: Handler(enquiries.send_battle_post),
    requests.History: Handler(journal.show_history),
    requests.Rollback: Handler(journal.roll_back, effect_grows=True),
    requests.Undo: Handler(undo.undo, has_side_effects=True),
    requests.Confirm: Handler(held_orders.confirm, has_side_effects=True),
    requests.Follow: Handler(accounts.follow, names_campaign=True, has_side_effects=True),
    requests.Unfollow: Handler(accounts.unfollow, names_campaign=True, has_side_effects=True),
    AddAddress: Handler(accounts.add_address, has_side_effects=True),
    UseAddress: Handler(accounts.use_address, has_side_effects=True),
    RemoveAddress: Handler(accounts.remove_address, has_side_effects=True),
    Link: Handler(links.link, has_side_effects=True),
    LinkWithCode: Handler(links.link_with_code, has_side_effects=True),
    UseForum: Handler(accounts.use_forum, has_side_effects=True),
    UseMail: Handler(accounts.use_mail, has_side_effects=True),
    SignIn: Handler(sign_in.sign_in, has_side_effects=True),
    NewKey: Handler(accounts.new_key, has_side_effects=True),
    requests.CreateCampaign: Handler(campaign_files.create_from_attachment, has_side_effects=True),
    requests.UpdateCampaign: Handler(campaign_files.update_from_attachment),
}


def handler_of(action: Action) -> Handler:
    return _HANDLERS.get(type(action), _ENGINES)


def can_be_rehearsed(action: Action) -> bool:
    handler = handler_of(action)
    return not handler.has_side_effects and (handler.names_campaign or not declaration_of(type(action)).question)


def slug_named_by(action: Action) -> str | None:
    return getattr(action, "slug", None) if handler_of(action).names_campaign else None


def aimed(request: Request, action: Action) -> Request:
    """The request, turned to the campaign that the action is for."""
    slug = slug_named_by(action)
    return request.using(slug) if slug else request.settled()


def carry_out(request: Request, action: Action) -> Result:
    order, handler = declaration_of(type(action)), handler_of(action)
    if order.run is None and order.role != "anyone":
        steps.authorize(request.campaign, request.actor, action, request.inputs)
    if handler.has_side_effects and request.is_dry_run:
        raise Refusal(None, refusals.NotInACheck())
    try:
        return handler.run(request, action)
    except Refusal as refusal:
        if mended := names.with_army_for_person(request, action, refusal):
            return carry_out(request, mended)
        raise
