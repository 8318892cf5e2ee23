"""Holding orders until `confirm`, and releasing them: an unproven sender's, and drastic ones (C9)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import msgspec

from engine.core.days import deadline_after
from engine.core.events import Refusal
from engine.core.order_book import load_action
from engine.core.orders import requests
from engine.core.renaming import changes_since, renamed
from engine.rulesets import every_order, rules_of
from gateway.messages import Message, ReplyContext, private
from gateway.orders import identity_changes, links, refusals, replies
from gateway.orders.request import Request, Requester, Result
from gateway.orders.transaction import GameTransaction, OpenCampaign
from gateway.storage import holds, locks, members, people
from gateway.storage.holds import AddressChange, HeldAction, HeldActions, HeldText, Hold, LinkRequest
from parser.english.blocks import takes_list
from parser.mail.model import Attachment
from parser.orders.model import Statement
from parser.orders.script import read_script, script_of_text
from parser.rosters.model import ListLimits


def lapse_time(
    transaction: GameTransaction, campaigns: Sequence[OpenCampaign] = (), zone: ZoneInfo | None = None
) -> datetime:
    """After the usual days, or with the first of these campaigns' steps to end."""
    steps = (rules_of(one.campaign).step(one.campaign) for one in campaigns if one.row.status == "running")
    zone = zone or (campaigns[-1].campaign.zone if campaigns else ZoneInfo("UTC"))
    usual = deadline_after(transaction.now, timedelta(days=transaction.app.settings.limits.hold_days), zone)
    return min([usual, *(step.ends for step in steps if step and step.ends and step.ends > transaction.now)])


def hold_actions(request: Request, *choices: Sequence[Statement], is_question: bool = False) -> Hold:
    row, transaction = request.opened.row, request.transaction
    context = ReplyContext(row.id, request.actor.answering, passed=request.context.passed)
    first, *others = ([*map(_stored, statements)] for statements in choices)
    files = files_needed((one for statements in choices for one in statements), request.attachments)
    held = HeldActions(first, files, context, {row.id: row.entry}, is_question, others, request.extras)
    lapses = lapse_time(transaction, [request.opened] * is_question, request.campaign.zone)
    return holds.add(transaction.connection, request.requester.person, lapses, held)


def files_needed(statements: Iterable[Statement], attachments: Sequence[Attachment]) -> list[Attachment]:
    """None is kept unless an order will read it."""
    for action in (statement.action for statement in statements):
        if takes_list(action) or isinstance(action, requests.CreateCampaign | requests.UpdateCampaign):
            return list(attachments)
    return []


def _stored(statement: Statement) -> HeldAction:
    if statement.mistake is not None:
        return HeldAction(statement.text, None, block=statement.block)
    action, literal = msgspec.to_builtins((statement.action, statement.literal))
    return HeldAction(statement.text, action, literal, is_confirmed=statement.is_confirmed)


def statements_of(held: HeldText | HeldActions, limits: ListLimits | None) -> list[Statement]:
    """Without limits, no army list is opened."""
    if isinstance(held, HeldActions):
        restored = (_restored(action, limits) for action in held.actions)
        return [msgspec.structs.replace(one, is_interpreted=held.is_question) for one in restored]
    statements = read_script(held.source, limits).statements
    if held.drastic_from is None:
        return statements
    return [
        msgspec.structs.replace(statements[held.drastic_from], is_confirmed=True),
        *statements[held.drastic_from + 1 :],
    ]


def _restored(held: HeldAction, limits: ListLimits | None) -> Statement:
    if held.action is None:  # reading it again gives the mistake to report
        return script_of_text("\n".join([held.text, *held.block, "end"]), limits).statements[0]
    kinds = [order.action for order in every_order()]
    literal = load_action(held.literal, kinds) if held.literal else None
    return Statement(held.text, load_action(held.action, kinds), literal=literal, is_confirmed=held.is_confirmed)


def confirm(request: Request, _: requests.Confirm) -> Result:
    """Use up the hold that is answered. Its orders run as they would have when they were given."""
    transaction, hold = request.transaction, answered_hold(request)
    if hold is None:
        raise Refusal("C9", refusals.NothingToConfirm())
    holds.remove(transaction.connection, hold.id)
    held = hold.content
    if hold.lapses <= transaction.at:
        raise Refusal("C9", refusals.HoldLapsed())
    if isinstance(held, LinkRequest):
        linked = links.complete(request, held)
        person = people.person_at(transaction.connection, held.first)
        return Result(linked, then=replace(request, requester=replace(request.requester, person=person)))
    if isinstance(held, AddressChange):
        return Result(identity_changes.carry_out(request, held))
    if (hold.is_question or not hold.is_proven) and any(
        _step_has_ended(transaction.open_campaign(id), at) for id, at in held.entries.items()
    ):
        raise Refusal("C9", refusals.HoldLapsed())
    as_then = replace(
        request,
        context=ReplyContext(held.context.campaign, held.context.about, passed=held.context.passed),
        attachments=held.attachments if isinstance(held, HeldActions) else held.source.attachments,
        extras=request.extras.with_those_of(holds.extras_of(held)),
        chosen=None,
        held_at=held.entries,
    )
    statements = statements_of(held, transaction.app.list_limits)
    for id, entry in held.entries.items():
        changes = changes_since(transaction.open_campaign(id).campaign, entry)  # C51
        statements = [msgspec.structs.replace(one, action=renamed(one.action, changes)) for one in statements]
    return Result([replies.Released()], then=as_then, released=statements)


def answered_hold(request: Request) -> Hold | None:
    """Only a reply to it releases a challenge, whose orders may be a forger's. A lone proven hold needs none."""
    requester = request.requester
    may_release = requester.proof != "none" and request.held_at is None  # a forged `confirm` may ride on a real one
    own = holds.find(request.transaction.connection, person=requester.person) if may_release else []
    answered = requester.context.hold
    fitting = [hold for hold in own if (_needs_no_reply(hold, requester) if answered is None else hold.id == answered)]
    return fitting[0] if len(fitting) == 1 else None


def _needs_no_reply(hold: Hold, requester: Requester) -> bool:
    """A link is confirmed where it was asked for, and never by a word that is about a battle (C60)."""
    if isinstance(hold.content, LinkRequest):
        is_fresh = requester.context.campaign is None or requester.proof == "host" or not requester.identity.is_mail
        return is_fresh and hold.content.first == str(requester.identity) and requester.context.about.battle is None
    return hold.is_proven


def _step_has_ended(opened: OpenCampaign, held_at: int) -> bool:
    step = rules_of(opened.campaign).step(opened.campaign)
    return opened.campaign.is_void(held_at) or (step is not None and step.first_entry > held_at)


def still_waiting(request: Request) -> Hold | None:
    """The hold that the request's message answers, unless it is used or has lapsed."""
    id, transaction = request.context.hold, request.transaction
    own = holds.find(transaction.connection, person=request.requester.person) if id is not None else []
    return next((hold for hold in own if hold.id == id and hold.lapses > transaction.at), None)


def lapse_holds(transaction: GameTransaction) -> None:
    lapsed = holds.find(transaction.connection, lapsed_by=transaction.horizon)
    locks.require(transaction.connection, locks.of_people(*(hold.person for hold in lapsed)))
    for hold in lapsed:
        holds.remove(transaction.connection, hold.id)
        held = hold.content
        # A stranger's address may have been forged, and has had one unwanted mail already.
        if not (isinstance(held, AddressChange) or hold.is_question) and members.of_person(
            transaction.connection, hold.person
        ):
            texts = [statement.text for statement in statements_of(held, None)]
            context = ReplyContext(held.context.campaign)
            transaction.send(hold.person, Message("lapsed", [private(texts=texts)], context=context))
