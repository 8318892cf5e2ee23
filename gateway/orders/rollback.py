"""A rollback restores an earlier stored state, and appends an entry."""

from engine import steps
from engine.core.events import Entry, Refusal
from engine.core.orders.requests import Rollback
from gateway.orders.workspace import Counter
from gateway.storage import campaigns


def roll_back(counter: Counter, action: Rollback, *, is_preview: bool) -> Entry:
    connection, row, campaign = counter.transaction.connection, counter.ledger.row, counter.campaign
    inputs = counter.inputs()
    steps.authorize(campaign, counter.actor, action, inputs)
    earlier = campaigns.state_at(connection, row, action.entry)
    if earlier is None or action.entry >= row.entry or campaign is not counter.ledger.campaign:
        raise Refusal(None, "cannot_roll_back", entry=action.entry)
    voided = [record for record in campaigns.records(connection, row.id, after=action.entry) if not record.void]
    entry = steps.roll_back(campaign, earlier, voided, inputs)
    if not is_preview:
        campaigns.void_after(connection, row, action.entry)
    return entry
