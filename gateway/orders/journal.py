"""Orders about a campaign's journal: reading it, and going back in it."""

from itertools import islice

from engine import steps
from engine.core.events import Refusal
from engine.core.orders import requests
from gateway.orders import merging, refusals, replies
from gateway.orders.request import Request, Result
from gateway.storage import campaigns

_HISTORY_ENTRIES = 30


def show_history(request: Request, _: requests.History) -> Result:
    newest = campaigns.records(request.transaction.connection, request.opened.row.id, newest_first=True)
    telling = (record for record in newest if not all(event.is_routine for event in record.events))
    return Result([replies.History(list(islice(telling, _HISTORY_ENTRIES))[::-1])])


def roll_back(request: Request, action: requests.Rollback) -> Result:
    connection, row = request.transaction.connection, request.opened.row
    earlier = campaigns.state_at(connection, row, action.entry)
    if earlier is None or action.entry >= row.entry or request.campaign.last_entry != row.entry:
        raise Refusal(None, refusals.CannotRollBack(action.entry))
    voided = [record for record in campaigns.records(connection, row.id, after=action.entry) if not record.void]
    earlier = merging.with_todays_people(connection, earlier)
    return Result(entry=steps.roll_back(request.campaign, earlier, voided, request.inputs))
