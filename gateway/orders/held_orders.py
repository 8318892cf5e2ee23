"""Holding orders until `confirm`: those of an unproven mail, and drastic ones (C9)."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from engine.core.actions import Action, Join
from engine.core.events import Refusal
from engine.core.orders.requests import Rollback, UseCampaign
from engine.rulesets import rules_of
from gateway.channels.mail.keys import ReplyContext
from gateway.messages import Message
from gateway.orders.transaction import GameTransaction, OpenCampaign
from gateway.orders.workspace import Counter, Requester
from gateway.storage import holds, people
from gateway.storage.holds import HeldOrders, Hold, NewAddress
from parser.orders.model import Script
from parser.orders.script import read_script


def challenge(transaction: GameTransaction, requester: Requester, script: Script) -> None:
    """Hold a whole mail, and show it to the real owner of its From address."""
    ledgers = _campaigns_of(Counter(transaction, requester), script)
    held = HeldOrders(script.source, requester.context, {ledger.row.id: ledger.row.entry for ledger in ledgers})
    lapses = lapse_time(transaction, ledgers)
    hold = holds.add(transaction.connection, requester.person, lapses, held)
    transaction.send(
        Message(
            to=requester.address,
            kind="challenge",
            facts={
                "statements": script.statements,
                "attachments": script.source.attachments,
                "asides": script.ignored_lines,
                "is_cut_short": script.is_cut_short,
                "lapses": lapses,
            },
            campaign=ledgers[-1].campaign if ledgers else None,
            context=ReplyContext(ledgers[-1].row.id if ledgers else None, hold=hold),
            thread=requester.thread,
        )
    )


def _campaigns_of(counter: Counter, script: Script) -> list[OpenCampaign]:
    ledgers = []
    for action in (statement.action for statement in script.statements):
        try:
            if isinstance(action, Join | UseCampaign) and action.slug:
                counter.use(action.slug)
            ledgers.append(counter.ledger)
        except Refusal:
            continue  # it is refused again, and reported, on release
    return ledgers


def hold_drastic(counter: Counter, script: Script, place: int) -> tuple[int, datetime]:
    row, transaction = counter.ledger.row, counter.transaction
    held = HeldOrders(
        script.source, ReplyContext(row.id, counter.actor.answering), {row.id: row.entry}, drastic_from=place
    )
    lapses = lapse_time(transaction, [])
    return holds.add(transaction.connection, counter.requester.person, lapses, held), lapses


def lapse_time(transaction: GameTransaction, ledgers: list[OpenCampaign]) -> datetime:
    steps = (rules_of(ledger.campaign).step(ledger.campaign) for ledger in ledgers if ledger.row.status == "running")
    usual = transaction.now + timedelta(days=transaction.app.settings.limits.hold_days)
    return min([usual, *(step.ends for step in steps if step and step.ends and step.ends > transaction.now)])


def is_as_shown(counter: Counter, action: Action) -> bool:
    """A rollback that would now void more than it showed must be shown again."""
    return not isinstance(action, Rollback) or counter.held_at.get(counter.ledger.row.id) == counter.ledger.row.entry


def release(counter: Counter) -> HeldOrders | None:
    """Use up the hold that a `confirm` answers, and set the counter as it was when the orders were given."""
    transaction = counter.transaction
    if counter.dry_run:
        raise Refusal(None, "not_in_a_check")
    hold = _answered(counter)
    holds.remove(transaction.connection, hold.id)
    if hold.lapses <= transaction.at:
        raise Refusal("C9", "hold_lapsed")
    held = hold.content
    if isinstance(held, NewAddress):
        _add_address(counter, held.owner)
        return None
    if held.drastic_from is None and any(
        _step_has_ended(transaction.ledger(id), entry) for id, entry in held.entries.items()
    ):
        raise Refusal("C9", "hold_lapsed")
    counter.context, counter.held_at, counter.ledger_in_use = replace(held.context, hold=None), held.entries, None
    counter.answer("released")
    return held


def unanswered(counter: Counter) -> tuple[int, datetime] | None:
    """The hold that the mail's key is for, and when it lapses, if it still waits."""
    id, transaction = counter.context.hold, counter.transaction
    own = holds.find(transaction.connection, person=counter.requester.person) if id is not None else []
    return next(((hold.id, hold.lapses) for hold in own if hold.id == id and hold.lapses > transaction.at), None)


def _answered(counter: Counter) -> Hold:
    """Only its own key releases a challenge, whose orders may be a forger's. A lone drastic order needs none."""
    requester = counter.requester
    own = holds.find(counter.transaction.connection, person=requester.person) if requester.proof != "none" else []
    if requester.context.hold is not None:
        fitting = [hold for hold in own if hold.id == requester.context.hold]
    else:
        fitting = [h for h in own if isinstance(h.content, HeldOrders) and h.content.drastic_from is not None]
    if len(fitting) != 1:
        raise Refusal("C9", "nothing_to_confirm")
    return fitting[0]


def _step_has_ended(ledger: OpenCampaign, held_at: int) -> bool:
    step = rules_of(ledger.campaign).step(ledger.campaign)
    return ledger.campaign.is_void(held_at) or (step is not None and step.first_entry > held_at)


def _add_address(counter: Counter, owner: str) -> None:
    connection, address = counter.transaction.connection, counter.requester.address
    if people.is_in_use(connection, address):
        raise Refusal(None, "address_in_use", address=address)
    people.add_address(connection, people.look_up(connection, owner).person, address)
    counter.answer("address_added", address=address)


def lapse_holds(transaction: GameTransaction) -> None:
    for hold in holds.find(transaction.connection, lapsed_by=transaction.horizon):
        holds.remove(transaction.connection, hold.id)
        held = hold.content
        # A stranger's address may have been forged, and has had one unwanted mail already.
        if isinstance(held, HeldOrders) and people.memberships(transaction.connection, hold.person):
            statements = read_script(held.source, transaction.app.list_limits).statements[held.drastic_from :]
            facts = {"texts": [statement.text for statement in statements]}
            transaction.send(
                Message(to=hold.person, kind="lapsed", facts=facts, context=ReplyContext(held.context.campaign))
            )
