"""From what is stored to a digest with its pictures."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from digests.document import Document
from digests.editions.battles import finished_battles, pending_battles
from digests.editions.compiler import Sources, compile_edition, has_news
from digests.editions.documents import subjects_of, write_battle, write_edition
from digests.editions.issue import Issue
from digests.editions.model import Edition
from digests.pictures.style import Style, ThemeName
from engine.core.events import Record
from engine.core.renaming import changes_since, in_todays_names, renamed
from engine.core.scoring.honours import careers
from engine.core.state import AnyCampaign
from gateway.app import App
from gateway.publishing.pictures import PictureCache, lasting_name
from gateway.storage import campaigns, editions
from gateway.storage.campaigns import CampaignRow
from gateway.storage.records import public_record


@dataclass(frozen=True)
class Digest:
    issue: Issue
    pictures: dict[str, bytes]  # by file name
    record: bytes | None  # with the final edition (C19)

    def keep_pictures(self, connection: Connection) -> None:
        editions.keep_pictures(connection, {self.issue.pictures[name]: png for name, png in self.pictures.items()})


def board_url(app: App) -> str | None:
    return app.settings.board.url and app.settings.board.url.rstrip("/")


def post_limits(app: App) -> dict[str, int]:
    return {str(format): limit for format, limit in app.settings.post_limits.items()}


def picture_cache(app: App, theme: ThemeName) -> PictureCache:
    return PictureCache(app.home / "cache", Style(theme, app.settings.font, app.wording.phrasebook("legend")))


def sources_of(app: App, connection: Connection, row: CampaignRow, campaign: AnyCampaign) -> Sources:
    def journal(first: int, last: int) -> list[Record]:
        return in_todays_names(campaign, campaigns.records(connection, row.id, after=first - 1, until=last))

    previous = editions.latest(connection, row.id)
    people = careers(campaigns.all_merits(connection, until=campaign.clock))
    edition = renamed(previous.edition, changes_since(campaign, previous.edition.entry)) if previous else None
    room = app.settings.limits.story_characters_per_digest
    return Sources(campaign, journal, edition, people, row.secret, room)


def make_edition(app: App, row: CampaignRow, campaign: AnyCampaign, interim_at: datetime | None) -> Digest:
    """The edition that follows the last one kept."""
    with app.database.reading() as connection:
        edition = compile_edition(sources_of(app, connection, row, campaign), app.wording, interim_at)
        record = _record(connection, row, edition)
    cache = picture_cache(app, edition.theme)
    pictures = {name: cache.png(subject) for name, subject in subjects_of(edition).items()}
    document = write_edition(edition, app.wording, board_url(app))
    return Digest(
        Issue(edition, document, {name: lasting_name(png) for name, png in pictures.items()}), pictures, record
    )


def stored_digest(connection: Connection, row: CampaignRow, issue: Issue) -> Digest:
    pictures = {name: editions.picture(connection, kept) for name, kept in issue.pictures.items()}
    return Digest(issue, pictures, _record(connection, row, issue.edition))


def current_digest(app: App, id: int) -> Digest:
    """The last edition, until there is news; then the week so far."""
    with app.database.reading() as connection:
        row, campaign = campaigns.load(connection, id)
        last = editions.latest(connection, id)
        if last and (last.edition.kind == "final" or not has_news(sources_of(app, connection, row, campaign))):
            return stored_digest(connection, row, last)
    digest = make_edition(app, row, campaign, app.clock())
    if board_url(app):  # a post will point to the pictures there, so the board must come to have them
        with app.database.writing() as connection:
            digest.keep_pictures(connection)
    return digest


def battle_document(app: App, id: int, number: int) -> Document | None:
    """None if there is no such battle, or a rollback has voided it."""
    with app.database.reading() as connection:
        _, campaign = campaigns.load(connection, id)
        standing = [
            record for record in in_todays_names(campaign, campaigns.records(connection, id)) if not record.void
        ]
    notes = {note.battle: note for note in (*finished_battles(standing), *pending_battles(campaign))}
    return write_battle(campaign, notes[number], app.wording) if number in notes else None


def _record(connection: Connection, row: CampaignRow, edition: Edition) -> bytes | None:
    return public_record(connection, row) if edition.kind == "final" else None
