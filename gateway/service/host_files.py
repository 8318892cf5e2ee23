"""Creating and updating a campaign from a file on the host's own computer."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.core.setup import Setup
from gateway.app import App
from gateway.errors import UserError
from gateway.orders.backgrounds import read_with_background, with_background_beside
from gateway.orders.campaign_files import create_campaign, try_update
from gateway.orders.transaction import game_transaction
from gateway.rendering import view_for
from gateway.service.rounds import take_earlier_mail
from gateway.storage import campaigns, editions
from parser.campaigns import read_campaign


class Update(NamedTuple):
    slug: str
    keys: list[str]  # those at the top of the file that differ from the campaign's
    details: str  # as players are told


def create_from_file(app: App, file: Path) -> Setup:
    setup, copies = read_with_background(file, None, app.settings.limits)
    take_earlier_mail(app)
    with game_transaction(app) as transaction:
        editions.keep_pictures(transaction.connection, copies)
        create_campaign(transaction, setup, str(file))
    return setup


class _Previewed(Exception):
    """Rolls a preview's transaction back, with any deadline that opening the campaign has fired."""


def update_from_file(app: App, file: Path, *, preview: bool) -> Update:
    setup = read_campaign(file.read_bytes(), str(file), app.settings.limits.name_length)
    with suppress(_Previewed), game_transaction(app) as transaction:
        row = campaigns.by_slug(transaction.connection, setup.slug)
        if row is None:
            raise UserError(f"There is no campaign {setup.slug!r} to update. Run: fieldpost campaign create {file}")
        opened = transaction.open_campaign(row.id)
        setup, copies = with_background_beside(setup, file, opened.campaign.setup, app.settings.limits)
        entry = try_update(transaction, opened.campaign, setup, opened.inputs(), str(file))
        if not preview:
            editions.keep_pictures(transaction.connection, copies)
            opened.record(entry)
        view = view_for(app, transaction.connection, entry.campaign, entry.campaign.setup.referees[0])
        details = app.wording.render("happenings.txt", view | {"events": entry.events[1:]})
        if preview:
            raise _Previewed
    return Update(setup.slug, list(entry.events[0].facts["keys"]), details.strip())
