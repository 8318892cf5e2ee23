"""`fieldpost campaign`: campaign files, and the campaigns made from them."""

from pathlib import Path

import click

from gateway.cli.root import app_of
from gateway.errors import UserError

commands = click.Group()
file_argument = click.argument("file", type=click.Path(path_type=Path))


@commands.group()
def campaign() -> None:
    """Write, check, create, update and list campaigns."""


@campaign.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--rules", help="node (the default), hex or tournament.")
@click.option("--map", "starter", help="For node rules: marches, reach or vale.")
@click.option("--players", type=click.IntRange(min=2, max=12), help="For hex rules: lay out a board for so many.")
@click.option("--seed", type=int, default=1, show_default=True, help="For hex rules: another seed gives another board.")
@click.option("--referee", metavar="ADDRESS", help="Your own address.")
@click.option(
    "--from",
    "source",
    type=click.Path(path_type=Path),
    metavar="SHEET",
    help="A CSV or XLSX file of nodes, with columns name, kind and links.",
)
def new(
    file: Path | None,
    rules: str | None,
    starter: str | None,
    players: int | None,
    seed: int,
    referee: str | None,
    source: Path | None,
) -> None:
    """Write a starter file to change and then create. FILE is SLUG.toml unless you name one."""
    from gateway.starters.files import write_starter_campaign

    if source is None:
        path = write_starter_campaign(file, rules=rules, starter=starter, players=players, seed=seed, referee=referee)
    elif starter or players or rules not in (None, "node"):
        raise UserError("--from makes a node campaign with a map of its own. Leave out --rules, --map and --players.")
    else:
        path = _from_spreadsheet(source, file, referee)
    print(f"Wrote {path}. {'Change what you like' if referee else 'Put your own address in referees'}, then run:")
    print(f"  fieldpost campaign check {path}\n  fieldpost campaign create {path}")


def _from_spreadsheet(source: Path, file: Path | None, referee: str | None) -> Path:
    from gateway.starters.from_spreadsheet import write_from_spreadsheet

    path, sheet = write_from_spreadsheet(source, file, referee)
    links = {frozenset((node.name, other)) for node in sheet.nodes for other in node.links}
    print(f"Read {len(sheet.nodes)} nodes and {len(links)} link{'s' * (len(links) != 1)} from {source}.")
    if sheet.new_kinds:
        print(
            f"Kinds of your own: {', '.join(sheet.new_kinds)}. They are like ground until you change them in [kinds]."
        )
    if sheet.unused_columns:
        print(f"Columns that were not used: {', '.join(sheet.unused_columns)}.")
    return path


@campaign.command()
@file_argument
@click.option("--out", type=click.Path(path_type=Path), help="Where to draw the map. [default: beside FILE]")
@click.pass_context
def check(context: click.Context, file: Path, out: Path | None) -> None:
    """Look for mistakes in a file, and draw its map."""
    from engine.rulesets import RULE_SETS
    from gateway.orders.backgrounds import read_with_background
    from gateway.publishing.files import preview_map
    from gateway.settings.loader import load_settings
    from gateway.settings.model import Limits
    from parser.map_tables import is_off_picture

    try:
        settings = load_settings(context.obj.home)
    except UserError:
        settings = None  # a file can be checked before there is a home
    font, limits = (settings.font, settings.limits) if settings else (None, Limits())
    setup, copies = read_with_background(file, None, limits)
    places = RULE_SETS[setup.rules].capacity(setup)
    print(
        f"{file} is good: {setup.name}, a {setup.rules} campaign" + (f" for up to {places} armies." if places else ".")
    )
    if is_off_picture(setup):
        print("Some positions are not between 0 and 100, so the map is fitted to the picture as a whole. To pin each")
        print("node to a spot on it, give per cent of the picture's width and height, or use `fieldpost setup`.")
    try:
        picture = preview_map(setup, _spare_background(file, out or file.with_suffix(".png")), font, copies)
    except OSError:
        if out is not None:
            raise
        picture = preview_map(
            setup, _spare_background(file, Path(f"{setup.slug}.png")), font, copies
        )  # the file's own folder is read-only
    if picture is not None:
        print(f"Its map is in {picture}.")


def _spare_background(file: Path, out: Path) -> Path:
    """ford.toml may well be drawn over ford.png, which must not be written over."""
    from parser.toml_files import read_toml

    background = file.parent / read_toml(file.read_bytes(), str(file)).get("background", "").replace("\\", "/")
    is_same = out.exists() and background.is_file() and out.samefile(background)
    return out.with_name(f"{out.stem}-preview.png") if is_same else out


@campaign.command()
@file_argument
@click.pass_context
def create(context: click.Context, file: Path) -> None:
    """Create a campaign from a file, and mail its referees."""
    from gateway.service.host_files import create_from_file
    from gateway.service.rounds import send_everything

    with app_of(context) as app:
        setup = create_from_file(app, file)
        send_everything(app)
    kind = "mail" if app.settings.address else "private message"
    print(f"Created {setup.slug}: {setup.name}. Its referees have a {kind} that says what to do next.")


@campaign.command()
@file_argument
@click.option("--preview", is_flag=True, help="Show what would change, and change nothing.")
@click.pass_context
def update(context: click.Context, file: Path, preview: bool) -> None:
    """Change a campaign's map, settings, referees or dates to the file's, keeping the armies."""
    from gateway.service.host_files import update_from_file
    from gateway.service.rounds import send_everything, take_earlier_mail

    with app_of(context) as app:
        take_earlier_mail(app)
        slug, keys, details = update_from_file(app, file, preview=preview)
        send_everything(app)
    changed = ", ".join(keys) or "nothing had changed"
    print(f"{'Would update' if preview else 'Updated'} {slug}: {changed}.\n{details}".strip())


@campaign.command("list")
@click.pass_context
def list_campaigns(context: click.Context) -> None:
    """List this home's campaigns."""
    from gateway.storage import campaigns

    with app_of(context) as app, app.database.reading() as connection:
        rows = campaigns.every(connection)
    width = max((len(row.slug) for row in rows), default=0)
    for row in rows:
        print(f"{row.slug:{width}}  {row.rules:10}  {row.status:7}  {row.name}")
    if not rows:
        print("No campaigns yet. `fieldpost campaign new` writes a file to start from.")
