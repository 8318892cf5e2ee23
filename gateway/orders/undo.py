"""The order `undo` (C35)."""

from sqlalchemy import Connection

from engine.core.ids import PersonId
from engine.core.orders import requests
from engine.core.state import AnyCampaign
from engine.core.transition import StepInputs
from engine.rulesets import rules_of
from engine.undo import Journal, Undoing, take_back
from gateway.orders.request import Request, Result
from gateway.storage import campaigns, causes
from gateway.storage.campaigns import CampaignRow


def undo(request: Request, _: requests.Undo) -> Result:
    connection, row, campaign = request.transaction.connection, request.opened.row, request.campaign
    rules_of(campaign).check_whole(campaign)  # a half-made change in the lines above is not in the journal yet
    undoing = plan_undo(connection, row, campaign, request.requester.person, request.inputs)
    causes.rewrite(connection, row.id, undoing)
    return Result(entry=undoing.entry)


def plan_undo(
    connection: Connection, row: CampaignRow, campaign: AnyCampaign, person: PersonId, inputs: StepInputs
) -> Undoing:
    """Nothing is stored. Raises Refusal."""
    journal = Journal(
        causes.newest_first(connection, row.id, row.entry),
        lambda entry: campaigns.state_at(connection, row, entry, even_void=True),
        lambda player: campaigns.others_played_by(connection, player, row.id),
    )
    return take_back(campaign, person, journal, inputs)
