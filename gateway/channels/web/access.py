"""Who is asking for a page, and what they are to the campaign that it is about."""

from starlette.requests import Request

from engine.core.state import AnyCampaign
from gateway.app import App
from gateway.channels.web.guards import cookie
from gateway.channels.web.problems import Elsewhere, Problem
from gateway.identity import Contact
from gateway.storage import campaigns, sign_ins
from gateway.storage.campaigns import CampaignRow, UnreadableCampaign


def app_of(request: Request) -> App:
    app: App = request.app.state.app
    return app


def visitor(request: Request) -> Contact | None:
    app, token = app_of(request), cookie(request, "session")
    if not token:
        return None
    with app.database.reading() as connection:
        return sign_ins.holder(connection, "session", token, app.clock())


def signed_in(request: Request) -> Contact:
    contact = visitor(request)
    if contact is None:
        raise Problem(403, "signed_out") if request.method == "POST" else Elsewhere("sign-in")
    return contact


def campaign_of(request: Request) -> tuple[CampaignRow, AnyCampaign]:
    """The one that the path's `slug` names."""
    with app_of(request).database.reading() as connection:
        row = campaigns.by_slug(connection, request.path_params["slug"])
        if row is None:
            raise Problem(404, "not_found")
        try:
            return campaigns.load(connection, row.id)
        except UnreadableCampaign:
            raise Problem(503, "damaged") from None


def referee(request: Request) -> tuple[Contact, CampaignRow, AnyCampaign]:
    contact = signed_in(request)
    row, campaign = campaign_of(request)
    if contact.person.id not in campaign.setup.referees:
        raise Problem(403, "referees_only")
    return contact, row, campaign
