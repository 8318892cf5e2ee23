"""Holding orders until `confirm`: those of an unproven mail, and drastic ones (C9)."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from engine.core.actions import Action, Join
from engine.core.events import Refusal
from engine.core.orders.requests import Rollback, UseCampaign
from engine.rulesets import rules_of
from gateway.desk.counter import Caller, Counter
from gateway.desk.sitting import Ledger, Sitting
from gateway.post.letters import Letter
from gateway.proof.keys import Context
from gateway.storage import holds, people
from gateway.storage.holds import HeldOrders, Hold, NewAddress
from parser.orders.model import Script
from parser.orders.script import read_script


def challenge(sitting: Sitting, caller: Caller, script: Script) -> None:
    """Hold a whole mail, and show it to the real owner of its From address."""
    ledgers = _campaigns_of(Counter(sitting, caller), script)
    held = HeldOrders(script.source, caller.context, {ledger.row.id: ledger.row.entry for ledger in ledgers})
    lapses = lapse_time(sitting, ledgers)
    hold = holds.add(sitting.connection, caller.person, lapses, held)
    sitting.send(
        Letter(
            to=caller.address,
            kind="challenge",
            facts={
                "statements": script.statements,
                "attachments": script.source.attachments,
                "asides": script.asides,
                "is_cut_short": script.is_cut_short,
                "lapses": lapses,
            },
            campaign=ledgers[-1].campaign if ledgers else None,
            context=Context(ledgers[-1].row.id if ledgers else None, hold=hold),
            thread=caller.thread,
        )
    )


def _campaigns_of(counter: Counter, script: Script) -> list[Ledger]:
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
    row, sitting = counter.ledger.row, counter.sitting
    held = HeldOrders(script.source, Context(row.id, counter.actor.answering), {row.id: row.entry}, drastic_from=place)
    lapses = lapse_time(sitting, [])
    return holds.add(sitting.connection, counter.caller.person, lapses, held), lapses


def lapse_time(sitting: Sitting, ledgers: list[Ledger]) -> datetime:
    steps = (rules_of(ledger.campaign).step(ledger.campaign) for ledger in ledgers if ledger.row.status == "running")
    usual = sitting.now + timedelta(days=sitting.office.settings.limits.hold_days)
    return min([usual, *(step.ends for step in steps if step and step.ends and step.ends > sitting.now)])


def is_as_shown(counter: Counter, action: Action) -> bool:
    """A rollback that would now void more than it showed must be shown again."""
    return not isinstance(action, Rollback) or counter.held_at.get(counter.ledger.row.id) == counter.ledger.row.entry


def release(counter: Counter) -> HeldOrders | None:
    """Use up the hold that a `confirm` answers, and set the counter as it was when the orders were given."""
    sitting = counter.sitting
    if counter.dry_run:
        raise Refusal(None, "not_in_a_check")
    hold = _answered(counter)
    holds.remove(sitting.connection, hold.id)
    if hold.lapses <= sitting.at:
        raise Refusal("C9", "hold_lapsed")
    held = hold.content
    if isinstance(held, NewAddress):
        _add_address(counter, held.owner)
        return None
    if held.drastic_from is None and any(
        _step_has_ended(sitting.ledger(id), entry) for id, entry in held.entries.items()
    ):
        raise Refusal("C9", "hold_lapsed")
    counter.context, counter.held_at, counter.ledger_in_use = replace(held.context, hold=None), held.entries, None
    counter.answer("released")
    return held


def unanswered(counter: Counter) -> tuple[int, datetime] | None:
    """The hold that the mail's key is for, and when it lapses, if it still waits."""
    id, sitting = counter.context.hold, counter.sitting
    own = holds.find(sitting.connection, person=counter.caller.person) if id is not None else []
    return next(((hold.id, hold.lapses) for hold in own if hold.id == id and hold.lapses > sitting.at), None)


def _answered(counter: Counter) -> Hold:
    """Only its own key releases a challenge, whose orders may be a forger's. A lone drastic order needs none."""
    caller = counter.caller
    own = holds.find(counter.sitting.connection, person=caller.person) if caller.proof != "none" else []
    if caller.context.hold is not None:
        fitting = [hold for hold in own if hold.id == caller.context.hold]
    else:
        fitting = [h for h in own if isinstance(h.content, HeldOrders) and h.content.drastic_from is not None]
    if len(fitting) != 1:
        raise Refusal("C9", "nothing_to_confirm")
    return fitting[0]


def _step_has_ended(ledger: Ledger, held_at: int) -> bool:
    step = rules_of(ledger.campaign).step(ledger.campaign)
    return ledger.campaign.is_void(held_at) or (step is not None and step.first_entry > held_at)


def _add_address(counter: Counter, owner: str) -> None:
    connection, address = counter.sitting.connection, counter.caller.address
    if people.is_in_use(connection, address):
        raise Refusal(None, "address_in_use", address=address)
    people.add_address(connection, people.look_up(connection, owner).person, address)
    counter.answer("address_added", address=address)


def lapse_holds(sitting: Sitting) -> None:
    for hold in holds.find(sitting.connection, lapsed_by=sitting.horizon):
        holds.remove(sitting.connection, hold.id)
        held = hold.content
        # A stranger's address may have been forged, and has had one unwanted mail already.
        if isinstance(held, HeldOrders) and people.memberships(sitting.connection, hold.person):
            statements = read_script(held.source, sitting.office.list_limits).statements[held.drastic_from :]
            facts = {"texts": [statement.text for statement in statements]}
            sitting.send(Letter(to=hold.person, kind="lapsed", facts=facts, context=Context(held.context.campaign)))
