"""A rollback restores an earlier stored state, and appends an entry."""

from engine import steps
from engine.core.events import Entry, Notice, Refusal
from engine.core.orders.requests import Rollback
from gateway.desk.counter import Counter
from gateway.storage import campaigns


def roll_back(counter: Counter, action: Rollback, *, is_preview: bool) -> Entry:
    connection, row, campaign = counter.sitting.connection, counter.ledger.row, counter.campaign
    occasion = counter.occasion()
    steps.authorize(campaign, counter.actor, action, occasion)
    earlier = campaigns.state_at(connection, row, action.entry)
    if earlier is None or action.entry >= row.entry or campaign is not counter.ledger.campaign:
        raise Refusal(None, "cannot_roll_back", entry=action.entry)
    voided = [record for record in campaigns.records(connection, row.id, after=action.entry) if not record.void]
    entry = steps.roll_back(campaign, earlier, occasion)
    everyone = dict.fromkeys([*campaign.people, *entry.campaign.people])
    entry.notices += [Notice(person, "rolled_back", {"records": voided}) for person in everyone]
    counter.answer("voided", records=voided)
    if not is_preview:
        campaigns.void_after(connection, row, action.entry)
    return entry
