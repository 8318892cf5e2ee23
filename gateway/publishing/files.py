"""Digests, posts and pictures as files, for the console."""

from collections.abc import Mapping
from pathlib import Path

from digests.dialects.posts import file_names, render_posts
from digests.document import Document
from digests.editions.web import html_of
from digests.pictures.style import Style
from digests.scenes import scene_of
from engine.core.setup import Setup
from engine.core.state import Campaign
from engine.rulesets import RULE_SETS
from gateway.app import App, real_time
from gateway.errors import UserError
from gateway.publishing.board import refresh_board
from gateway.publishing.digests import (
    Digest,
    battle_post,
    board_url,
    current_digest,
    picture_cache,
    stored_digest,
)
from gateway.publishing.disk import write_file
from gateway.publishing.forum_parts import post_limits
from gateway.publishing.pictures import draw
from gateway.storage import campaigns, editions
from gateway.storage.campaigns import CampaignRow


def write_digest(app: App, slug: str, format: str, out: Path, edition: int | None = None) -> list[Path]:
    """The current digest, or a past edition as it was."""
    row = _named(app, slug)
    digest = current_digest(app, row.id) if edition is None else _past(app, row, edition)
    refresh_board(app)  # a post may be pasted at once, and points to its pictures there
    issue, stem = digest.issue, f"{row.slug}-{digest.issue.edition.number}"
    if format == "html":
        written = [write_file(out / f"{stem}.html", html_of(issue, str, app.wording))]
    else:
        written = _write_posts(app, issue.on_board(board_url(app)), format, out, stem)
    files = {name: png for name, png in digest.pictures.items() if format == "html" or name in issue.attachments}
    if digest.record and format in ("text", "html"):  # a forum's folder holds only what goes into the post
        files["record.json"] = digest.record
    return written + [write_file(out / name, content) for name, content in files.items()]


def write_battle_post(app: App, slug: str, battle: int, format: str, out: Path) -> list[Path]:
    row = _named(app, slug)
    post = battle_post(app, row.id, battle)
    if post is None:
        raise UserError(
            f"{row.name} has no battle {battle}, or a rollback voided it. `fieldpost log {slug}` lists them."
        )
    refresh_board(app)
    written = _write_posts(app, post.document, format, out, f"{row.slug}-battle-{battle}")
    return written + [write_file(out / name, content) for name, content in post.attachments.items()]


def write_timelapse(app: App, slug: str, out: Path) -> Path:
    """An animated GIF of every edition's map, in the folder `out`."""
    row = _named(app, slug)
    with app.database.reading() as connection:
        campaign = campaigns.load(connection, row.id)[1]
        issues = [issue for issue in editions.every(connection, row.id) if not campaign.is_void(issue.edition.entry)]
    if not (issues and issues[-1].edition.scene):
        raise UserError(f"No digest of {row.name} has had a map. A time-lapse has one frame for each that does.")
    cache = picture_cache(app, issues[-1].edition.theme)
    return write_file(out / f"{row.slug}-timelapse.gif", cache.timelapse(issues))


def preview_map(
    setup: Setup, out: Path, font: str | None, backgrounds: Mapping[str, bytes] | None = None
) -> Path | None:
    """The map of a campaign file, before anyone has joined. None for a rule set that has no map."""
    empty = Campaign(setup=setup, game=RULE_SETS[setup.rules].game_type(), clock=real_time(), secret_hash="")
    scene = scene_of(empty, [], subtitle="")
    return write_file(out, draw(scene, Style(setup.theme, font, backgrounds=backgrounds or {}))) if scene else None


def _named(app: App, slug: str) -> CampaignRow:
    with app.database.reading() as connection:
        return campaigns.named(connection, slug)


def _past(app: App, row: CampaignRow, number: int) -> Digest:
    with app.database.reading() as connection:
        last = editions.count(connection, row.id)
        if 0 < number <= last and (issue := editions.numbered(connection, row.id, number)):
            return stored_digest(connection, row, issue)
    so_far = f"Its last is {last}." if last else "Its first comes at the end of Sunday."
    raise UserError(f"{row.name} has no edition {number}. {so_far} Leave --edition off for the current digest.")


def _write_posts(app: App, document: Document, format: str, out: Path, stem: str) -> list[Path]:
    posts = render_posts(document, format, post_limits(app.settings).get(format))
    return [
        write_file(out / name, post) for name, post in zip(file_names(stem, format, len(posts)), posts, strict=True)
    ]
