"""From what is stored to a digest with its pictures."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial

from sqlalchemy import Connection

from digests.document import Document
from digests.editions.compiler import Sources, compile_edition, has_news
from digests.editions.contributions import photo_files
from digests.editions.documents import subjects_of, write_battle, write_edition
from digests.editions.issue import Issue
from digests.editions.model import Edition
from digests.illustration import images_in, on_board, with_sizes
from digests.pictures.style import Style, ThemeName
from engine.core.events import Record
from engine.core.renaming import changes_since, in_todays_names, renamed
from engine.core.scoring.honours import careers
from engine.core.state import AnyCampaign
from gateway.app import App
from gateway.orders.chronicle import Chronicle
from gateway.publishing.joining import channels_of
from gateway.publishing.pictures import PictureCache, lasting_name
from gateway.storage import campaigns, editions, people
from gateway.storage.campaigns import CampaignRow
from gateway.storage.records import public_record


@dataclass(frozen=True)
class Digest:
    issue: Issue
    pictures: dict[str, bytes]  # by file name
    record: bytes | None  # with the final edition (C19)

    def keep_pictures(self, connection: Connection) -> None:
        """Those that were drawn. A photo is kept already, unless it has just been removed."""
        by_name = {self.issue.pictures[name]: png for name, png in self.pictures.items()}
        editions.keep_pictures(
            connection, {name: png for name, png in by_name.items() if not name.startswith(editions.SENT)}
        )


@dataclass(frozen=True)
class BattlePost:
    document: Document  # with its photos' addresses, if there is a board
    attachments: dict[str, bytes]  # the photos, if there is none


def board_url(app: App) -> str | None:
    return app.settings.board.url and app.settings.board.url.rstrip("/")


def picture_cache(app: App, theme: ThemeName) -> PictureCache:
    return PictureCache(
        app.home / "cache", Style(theme, app.settings.font, app.wording.phrasebook("legend")), partial(_kept, app)
    )


def _kept(app: App, names: list[str]) -> dict[str, bytes]:
    with app.database.reading() as connection:
        return editions.pictures_named(connection, {name: name for name in names})


def sources_of(app: App, connection: Connection, row: CampaignRow, campaign: AnyCampaign) -> Sources:
    def journal(first: int, last: int) -> list[Record]:
        return in_todays_names(campaign, campaigns.records(connection, row.id, after=first - 1, until=last))

    def in_present_names(issue: Issue | None) -> Edition | None:
        return renamed(issue.edition, changes_since(campaign, issue.edition.entry)) if issue else None

    previous = baseline = editions.latest(connection, row.id)
    while baseline and campaign.is_void(baseline.edition.entry):
        baseline = editions.numbered(connection, row.id, baseline.edition.number - 1)
    merits = careers(campaigns.all_merits(connection, until=campaign.clock))
    room = app.settings.limits.story_characters_per_digest
    return Sources(
        campaign,
        journal,
        in_present_names(previous),
        in_present_names(baseline),
        merits,
        row.secret,
        room,
        editions.sent_picture_names(connection),
        people.public_names(connection, campaign),
        channels_of(app, row.slug),
    )


def make_edition(app: App, row: CampaignRow, campaign: AnyCampaign, interim_at: datetime | None) -> Digest:
    """The edition that follows the last one kept."""
    with app.database.reading() as connection:
        edition = compile_edition(sources_of(app, connection, row, campaign), app.wording, interim_at)
        record = _record(connection, row, edition)
        kept = photo_files(row.slug, edition.contributions)
        photos = editions.pictures_named(connection, kept)
    cache = picture_cache(app, edition.theme)
    pictures = {name: cache.png(subject) for name, subject in subjects_of(edition).items()}
    document = write_edition(edition, app.wording, board_url(app))
    names = {name: lasting_name(png) for name, png in pictures.items()}
    names |= {name: kept[name] for name in images_in(document) if name in kept}  # a club's template may show none
    issue = Issue(edition, with_sizes(document, pictures | photos), names)
    return _digest(issue, pictures | photos, record)


def _digest(issue: Issue, files: dict[str, bytes], record: bytes | None) -> Digest:
    issue = issue.without_pictures([kept for name, kept in issue.pictures.items() if name not in files])
    return Digest(issue, {name: files[name] for name in issue.pictures}, record)


def stored_digest(connection: Connection, row: CampaignRow, issue: Issue) -> Digest:
    return _digest(issue, editions.pictures_named(connection, issue.pictures), _record(connection, row, issue.edition))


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


def battle_post(app: App, id: int, number: int) -> BattlePost | None:
    """None if there is no such battle, or a rollback has voided it."""
    with app.database.reading() as connection:
        row, campaign = campaigns.load(connection, id)
        chronicle = Chronicle(connection, id, campaign)
        told = [one for one in chronicle.contributions if one.battle == number]
        kept = photo_files(row.slug, told)
        photos = editions.pictures_named(connection, kept)
    if number not in chronicle.battles:
        return None
    battle = chronicle.battles[number]
    document = write_battle(campaign, battle, chronicle.briefings.of(battle), told, app.wording, board_url(app))
    document = with_sizes(document, photos)
    attachments = {} if board_url(app) else {name: photos[name] for name in images_in(document) if name in photos}
    return BattlePost(on_board(document, kept, board_url(app)), attachments)


def _record(connection: Connection, row: CampaignRow, edition: Edition) -> bytes | None:
    return public_record(connection, row) if edition.kind == "final" else None
