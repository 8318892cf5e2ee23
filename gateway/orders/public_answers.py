"""The answer to a message that others can read: what may be said there, and whether more must go in private (C58).

Two things keep a secret out of it. A private or sealed order is left out whole, and the rest is worded from a copy
of the campaign that has no sealed order and no note of a dispute, by templates that can look up no address.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from digests.editions.documents import army_colours
from engine.core.actions import Action, PrefixAction
from engine.core.events import Event, Refusal
from engine.core.facts import Facts
from engine.core.order_book import Privacy
from engine.core.orders.requests import Confirm
from engine.core.results import Appeal, Dispute
from engine.core.state import AnyCampaign, Battle
from engine.rulesets import declaration_of, every_order, rules_of
from gateway.messages import Message, public
from gateway.orders import held_orders
from gateway.orders.conversation import Response
from gateway.orders.receipt import Line, Receipt, confirmation
from gateway.orders.request import Request
from gateway.rendering import render, tidy, view_of
from gateway.storage import holds
from gateway.storage.holds import HeldActions
from parser.orders.model import Statement

T = TypeVar("T")


@dataclass(frozen=True)
class PublicAnswer:
    message: Message  # all its parts are public
    in_private: list[Message]  # what it could not say


def public_answer(request: Request, response: Response) -> PublicAnswer | None:
    whole, receipt = response.message, response.receipt
    if whole is None:
        return None
    transaction, campaign = request.transaction, whole.campaign
    lines = receipt.lines if receipt else []
    hidden = [line for line in lines if _privacy_of_line(line, campaign) != "open"]
    asked = _privacy_of_hold(request, whole.context.hold, campaign)
    is_whole = not hidden and asked == "open"
    shown = _open_part(request, whole, receipt, is_whole=is_whole)
    body = (
        shown and render(transaction.app, transaction.connection, shown, request.requester.person, in_public=True).body
    )
    sealed = [line for line in hidden if _privacy_of(line.statement, campaign) == "sealed"]
    is_real = not (receipt and receipt.dry_run)
    facts = {
        "body": body or "",
        "is_whole": is_whole,
        "may_be_misread": is_real and is_whole and _may_be_misread(lines),
        "events": _published(hidden) if is_real else [],
        "is_exposed": asked == "sealed" or any(not line.statement.is_confirmed for line in sealed),
        "is_taken": is_real and bool(sealed) and all(line.outcome == "done" for line in sealed),
    }
    view = view_of(transaction.app, campaign and _in_public(campaign))
    text = tidy(transaction.app.wording.render("forum/answer.txt", view | facts))
    army = campaign and campaign.army_of(request.requester.person)
    asks = is_whole and (whole.context.hold is not None or not whole.context.is_answer)
    told = public(
        text=text,
        asks=asks,
        army=army.name if army else None,
        colours=army_colours(campaign) if campaign else {},
        events=_published(lines) if is_real else [],
    )
    answer = Message("public_answer", [told], campaign, whole.context, whole.thread)
    rest = [*receipt.notices] if receipt and is_whole else [] if is_whole else [whole]
    return PublicAnswer(answer, [replace(one, thread=None) for one in rest if is_real or one is whole])


def _may_be_misread(lines: list[Line]) -> bool:
    """And can be taken back, which nothing that rolled a die can (C35)."""
    done = _published(line for line in lines if line.statement.is_interpreted and not line.statement.is_confirmed)
    return bool(done) and not any(event.kind == "roll" for event in _published(lines))


def _published(lines: Iterable[Line]) -> list[Event]:
    events = (event for line in lines if line.outcome == "done" for event in line.events)
    return [event for event in events if isinstance(event, Event) and not event.private]


def _open_part(request: Request, whole: Message, receipt: Receipt | None, *, is_whole: bool) -> Message | None:
    campaign = whole.campaign and _in_public(whole.campaign)
    if receipt is None:
        return replace(whole, campaign=campaign) if is_whole else None
    lines = [line for line in receipt.lines if _privacy_of_line(line, whole.campaign) == "open"]
    if not is_whole:  # a refusal or a question may make no sense without the lines that are left out
        lines = [line for line in lines if line.outcome == "done" and not receipt.dry_run]
        if all(line.statement.action is None or _is_only_a_preface(line) for line in lines):
            return None
    receipt = replace(
        receipt,
        lines=[*map(_line_in_public, lines)],
        ignored_lines=[line for line in receipt.ignored_lines if is_whole and (line.why != "chat" or line.has_price)],
        campaign=campaign,
        lapses=receipt.lapses if is_whole else None,
        notices=(),
    )
    shown = confirmation(request.transaction, request.requester, receipt, in_public=True)
    return shown.with_postscripts(*map(_without_notes, whole.postscripts)) if is_whole else shown


def _is_only_a_preface(line: Line) -> bool:
    return all(event.kind in ("released", "using") for event in line.events)


def _line_in_public(line: Line) -> Line:
    refusal = line.refusal
    return Line(
        replace(line.statement, is_interpreted=line.statement.is_interpreted and line.outcome == "refused"),
        line.outcome,
        _without_notes(list(line.events)),
        refusal and Refusal(refusal.rule, _without_notes(refusal.cause), refusal.about),
        line.campaign and _in_public(line.campaign),
    )


def _in_public(campaign: AnyCampaign) -> AnyCampaign:
    battles, appeals = _without_notes(campaign.battles), _without_notes(campaign.appeals)
    return replace(campaign, battles=battles, appeals=appeals, sealed=[], scripted=[])


def _without_notes(value: T) -> T:
    """A copy in which no dispute gives its reason."""
    changed: Any = value
    match value:
        case Dispute() | Appeal():
            changed = replace(value, reason="")
        case Battle() | Event() | Facts():
            assert isinstance(value, Struct)
            changed = replace(value, **_without_notes(asdict(value)))
        case dict():
            changed = {key: _without_notes(one) for key, one in value.items()}
        case list():
            changed = [*map(_without_notes, value)]
    copy: T = changed
    return copy


def _privacy_of_hold(request: Request, id: int | None, campaign: AnyCampaign | None) -> Privacy:
    own = holds.find(request.transaction.connection, person=request.requester.person) if id is not None else []
    held = next((hold.content for hold in own if hold.id == id), None)
    if not isinstance(held, HeldActions):
        return "open" if held is None else "private"
    choices = (held_orders.statements_of(replace(held, actions=one), None) for one in (held.actions, *held.others))
    return _strictest(_privacy_of(statement, campaign) for statements in choices for statement in statements)


def _privacy_of_line(line: Line, campaign: AnyCampaign | None) -> Privacy:
    """A yes that releases no orders has confirmed a change of address."""
    is_change_of_address = isinstance(line.statement.action, Confirm) and not _is_only_a_preface(line)
    return "private" if is_change_of_address else _privacy_of(line.statement, campaign)


def _privacy_of(statement: Statement, campaign: AnyCampaign | None) -> Privacy:
    """An order that could not be read may be any that has its verb."""
    orders = rules_of(campaign).orders if campaign else every_order()
    if statement.action is None:
        verb = statement.mistake and statement.mistake.facts.get("verb")
        return _strictest([order.privacy for order in orders if order.verb == verb] or ["private"])
    own = {order.action: order for order in orders}
    kinds = map(type, _with_inner(statement.action))
    return _strictest((own.get(kind) or declaration_of(kind)).privacy for kind in kinds)


def _with_inner(action: Action) -> Iterator[Action]:
    yield action
    if isinstance(action, PrefixAction):
        yield from _with_inner(action.order)


def _strictest(levels: Iterable[Privacy]) -> Privacy:
    found = set(levels)
    return "sealed" if "sealed" in found else "private" if "private" in found else "open"
