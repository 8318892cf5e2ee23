"""Digests, posts and pictures as files, for the console."""

from pathlib import Path

from digests.dialects.posts import file_names, render_posts
from digests.document import Document
from digests.editions.web import html_of
from digests.pictures.style import Style
from digests.scenes import scene_of
from engine.core.setup import Setup
from engine.core.state import Campaign
from engine.rulesets import RULE_SETS
from gateway.errors import Problem
from gateway.office import Office, real_time
from gateway.press.board import refresh_board
from gateway.press.disk import write_file
from gateway.press.easel import draw, timelapse
from gateway.press.printing import Printed, battle_document, board_url, current_digest, easel_of, post_limits, reprint
from gateway.storage import campaigns, editions
from gateway.storage.campaigns import CampaignRow


def write_digest(office: Office, slug: str, format: str, out: Path, edition: int | None = None) -> list[Path]:
    """The current digest, or a past edition as it was."""
    row = _named(office, slug)
    printed = current_digest(office, row.id) if edition is None else _past(office, row, edition)
    refresh_board(office)  # a post may be pasted at once, and points to its pictures there
    issue, stem = printed.issue, f"{row.slug}-{printed.issue.edition.number}"
    if format == "html":
        written = [write_file(out / f"{stem}.html", html_of(issue, str, office.wording))]
    else:
        written = _write_posts(office, issue.on_board(board_url(office)), format, out, stem)
    files = {name: png for name, png in printed.pictures.items() if format == "html" or name in issue.attachments}
    if printed.record and format in ("text", "html"):  # a forum's folder holds only what goes into the post
        files["record.json"] = printed.record
    return written + [write_file(out / name, content) for name, content in files.items()]


def write_battle_post(office: Office, slug: str, battle: int, format: str, out: Path) -> list[Path]:
    row = _named(office, slug)
    document = battle_document(office, row.id, battle)
    if document is None:
        raise Problem(f"{row.name} has no battle {battle}, or a rollback voided it. `fieldpost log {slug}` lists them.")
    return _write_posts(office, document, format, out, f"{row.slug}-battle-{battle}")


def write_timelapse(office: Office, slug: str, out: Path) -> Path:
    """An animated GIF of every edition's map, in the folder `out`."""
    row = _named(office, slug)
    with office.database.reading() as connection:
        issues = editions.every(connection, row.id)
    if not (issues and issues[-1].edition.scene):
        raise Problem(f"No digest of {row.name} has had a map. A time-lapse has one frame for each that does.")
    style = easel_of(office, issues[-1].edition.theme).style
    return write_file(out / f"{row.slug}-timelapse.gif", timelapse(issues, style))


def preview_map(setup: Setup, out: Path, font: str | None) -> Path | None:
    """The map of a campaign file, before anyone has joined. None for a rule set that has no map."""
    empty = Campaign(setup=setup, game=RULE_SETS[setup.rules].game_type(), clock=real_time(), secret_hash="")
    scene = scene_of(empty, [], subtitle="")
    return write_file(out, draw(scene, Style(setup.theme, font))) if scene else None


def _named(office: Office, slug: str) -> CampaignRow:
    with office.database.reading() as connection:
        return campaigns.named(connection, slug)


def _past(office: Office, row: CampaignRow, number: int) -> Printed:
    with office.database.reading() as connection:
        last = editions.count(connection, row.id)
        if 0 < number <= last and (issue := editions.numbered(connection, row.id, number)):
            return reprint(connection, row, issue)
    so_far = f"Its last is {last}." if last else "Its first comes at the end of Sunday."
    raise Problem(f"{row.name} has no edition {number}. {so_far} Leave --edition off for the current digest.")


def _write_posts(office: Office, document: Document, format: str, out: Path, stem: str) -> list[Path]:
    posts = render_posts(document, format, post_limits(office).get(format))
    return [
        write_file(out / name, post) for name, post in zip(file_names(stem, format, len(posts)), posts, strict=True)
    ]
