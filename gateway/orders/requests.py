"""The orders that the gateway carries out itself. `engine.core.orders.requests` declares them."""

from collections.abc import Callable
from itertools import islice
from typing import Any, get_args

from msgspec.structs import replace

from digests.scenes import has_map
from engine import steps
from engine.core.actions import Action
from engine.core.events import Event, Refusal
from engine.core.orders import requests
from engine.core.setup import ForumFormat, Setup
from engine.rulesets import every_order, rules_of
from gateway.channels.mail.keys import ReplyContext
from gateway.messages import Message
from gateway.orders.campaign_files import create_campaign, update_campaign
from gateway.orders.held_orders import lapse_time
from gateway.orders.workspace import Counter
from gateway.storage import campaigns, holds, jobs, people
from parser.campaigns import read_campaign
from parser.toml_files import FileMistake

_HISTORY_ENTRIES = 30


def carry_out(counter: Counter, action: Action) -> bool:
    """False if the order is the engine's."""
    handler = _HANDLERS.get(type(action))
    if handler is None:
        return False
    order = next(order for order in requests.ORDERS if order.action is type(action))
    if order.role != "anyone":
        steps.authorize(counter.campaign, counter.actor, action, counter.inputs())
    if counter.dry_run and not order.question:
        raise Refusal(None, "not_in_a_check")
    try:
        handler(counter, action)
    except FileMistake as mistake:
        raise Refusal("C1", "file_mistake", mistake=str(mistake)) from None
    return True


def _help(counter: Counter, action: requests.Help) -> None:
    campaign = counter.campaign_if_any
    orders = list(rules_of(campaign).orders) if campaign else list(every_order())
    topic = action.topic or ""
    fitting = [order for order in orders if topic and topic in (order.title, *order.title.split())]
    if fitting:
        counter.answer("help", topic=topic, orders=fitting)
    elif campaign is None:
        counter.answer("help", topic=None, orders=list({o.action: o for o in orders if o.role == "anyone"}.values()))
    else:
        is_referee = counter.requester.person in campaign.setup.referees
        counter.answer("help", topic=None, orders=[order for order in orders if is_referee or order.role != "referee"])


def _list(counter: Counter, _: requests.ListCampaigns) -> None:
    counter.answer("list", campaigns=campaigns.every(counter.transaction.connection))


def _use(counter: Counter, action: requests.UseCampaign) -> None:
    counter.use(action.slug)
    counter.answer("using")


def _check(counter: Counter, _: requests.Check) -> None:
    counter.dry_run = True
    counter.answer("checking")


def _history(counter: Counter, _: requests.History) -> None:
    newest = campaigns.records(counter.transaction.connection, counter.ledger.row.id, newest_first=True)
    telling = (record for record in newest if not all(map(_is_routine, record.events)))
    counter.answer("history", records=list(islice(telling, _HISTORY_ENTRIES))[::-1])


def _is_routine(event: Event) -> bool:
    return event.facts.get("why") == "income"


def _follow(counter: Counter, action: requests.Follow) -> None:
    if action.slug:
        counter.use(action.slug)
    people.choose(counter.transaction.connection, counter.requester.person, counter.ledger.row.id, "follower")
    vars(counter).pop("memberships", None)
    counter.answer("following")


def _unfollow(counter: Counter, action: requests.Unfollow) -> None:
    """A player or a referee stops the digest of one campaign; anyone else may stop all that they follow."""
    if action.slug:
        counter.use(action.slug)
    followed = [member.campaign for member in counter.memberships if member.role == "follower"]
    ids = followed if followed and not (action.slug or counter.context.campaign) else [counter.ledger.row.id]
    for id in ids:
        stop_digest(counter, id)
    counter.answer("unfollowed", names=[counter.transaction.ledger(id).row.name for id in ids])


def stop_digest(counter: Counter, campaign: int) -> None:
    roles = {member.role for member in counter.memberships if member.campaign == campaign}
    if not roles - {"invited"}:
        raise Refusal(None, "not_following")
    takes_part = bool(roles & {"player", "referee"})
    people.choose(counter.transaction.connection, counter.requester.person, campaign, "muted" if takes_part else None)


def _add_address(counter: Counter, action: requests.AddAddress) -> None:
    transaction, address = counter.transaction, action.new_address
    if not counter.memberships:
        raise Refusal(None, "no_campaign")
    if transaction.app.settings.is_ours(address) or people.is_in_use(transaction.connection, address):
        raise Refusal(None, "address_in_use", address=address)
    lapses = lapse_time(transaction, [])
    hold = holds.add(transaction.connection, address, lapses, holds.NewAddress(counter.requester.person))
    facts = {"owner": counter.requester.person, "lapses": lapses}
    transaction.send(Message(to=address, kind="new_address", facts=facts, context=ReplyContext(hold=hold)))
    counter.answer("address_asked", address=address)


def _new_key(counter: Counter, _: requests.NewKey) -> None:
    people.revoke_keys(counter.transaction.connection, counter.requester.person)
    counter.answer("new_key")


def _asked_by(counter: Counter) -> dict[str, Any]:
    counter.answer("on_its_way")
    return {"campaign": counter.ledger.row.id, "to": counter.requester.address, "thread": counter.requester.thread}


def _format(typed: str | None, also: tuple[str, ...] = ()) -> str | None:
    formats = (*get_args(ForumFormat), *also)
    if typed is not None and typed not in formats:
        raise Refusal(None, "no_such_format", typed=typed, formats=formats)
    return typed


def _map(counter: Counter, _: requests.ShowMap) -> None:
    if not has_map(counter.ledger.row.rules):
        raise Refusal(None, "no_map")
    counter.transaction.queue(jobs.SendMap(**_asked_by(counter)))


def _digest(counter: Counter, action: requests.Digest) -> None:
    counter.transaction.queue(jobs.SendDigest(format=_format(action.format, ("html",)), **_asked_by(counter)))


def _post_battle(counter: Counter, action: requests.PostBattle) -> None:
    if not 0 < action.battle <= counter.ledger.campaign.last_battle:
        raise Refusal("C10", "no_such_battle", id=action.battle)
    format = _format(action.format) or counter.campaign.setup.forum or "text"
    counter.transaction.queue(jobs.SendBattlePost(battle=action.battle, format=format, **_asked_by(counter)))


def _attached_campaign(counter: Counter) -> tuple[Setup, str]:
    files = sorted(counter.attachments, key=lambda file: ".toml" not in file.name.lower())
    if not files:
        raise Refusal("C1", "no_campaign_file")
    name = files[0].name or "the attached file"
    return read_campaign(files[0].content, name, counter.transaction.app.settings.limits.name_length), name


def _create_campaign(counter: Counter, _: requests.CreateCampaign) -> None:
    requester = counter.requester
    if not {requester.person, requester.address} & set(counter.transaction.app.settings.creators):
        raise Refusal("C1", "not_a_creator")
    setup, file_name = _attached_campaign(counter)
    setup = replace(setup, referees=(*setup.referees, requester.person))
    counter.answers += create_campaign(counter.transaction, setup, file_name).events
    counter.use(setup.slug)


def _update_campaign(counter: Counter, action: requests.UpdateCampaign) -> None:
    setup, file_name = _attached_campaign(counter)
    counter.use(setup.slug)
    steps.authorize(counter.campaign, counter.actor, action, counter.inputs())
    rules_of(counter.campaign).check_whole(counter.campaign)
    setup = replace(setup, referees=(*setup.referees, counter.requester.person))  # as at its creation
    counter.answers += update_campaign(counter.transaction, counter.ledger, setup, file_name).events


_HANDLERS: dict[type[Action], Callable[[Counter, Any], None]] = {
    requests.Help: _help,
    requests.ListCampaigns: _list,
    requests.UseCampaign: _use,
    requests.Check: _check,
    requests.History: _history,
    requests.Follow: _follow,
    requests.Unfollow: _unfollow,
    requests.AddAddress: _add_address,
    requests.NewKey: _new_key,
    requests.ShowMap: _map,
    requests.Digest: _digest,
    requests.PostBattle: _post_battle,
    requests.CreateCampaign: _create_campaign,
    requests.UpdateCampaign: _update_campaign,
}
