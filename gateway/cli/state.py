"""Commands that show what is public: show, log and verify."""

from pathlib import Path

import click

from gateway.cli.root import app_of, json_option, slug_argument
from gateway.errors import UserError

commands = click.Group()


@commands.command()
@slug_argument
@json_option
@click.pass_context
def show(context: click.Context, slug: str, as_json: bool) -> None:
    """Print a campaign's public state."""
    import json

    from engine.core.public import public_state
    from engine.core.scoring.standings import standings, team_scores
    from engine.rulesets import rules_of
    from gateway.rendering import tidy, view_of
    from gateway.storage import campaigns

    with app_of(context) as app, app.database.reading() as connection:
        _, campaign = campaigns.load(connection, campaigns.named(connection, slug).id)
    state = public_state(rules_of(campaign), campaign)
    if as_json:
        print(json.dumps(state))
        return
    table = standings(rules_of(campaign), campaign)
    facts = {"state": state, "table": table, "teams": team_scores(table)}
    print(tidy(app.wording.render("show.txt", view_of(app, campaign) | facts)))


@commands.command()
@slug_argument
@click.option("--json", "as_json", is_flag=True, help="Print the public record, which `verify` reads.")
@click.pass_context
def log(context: click.Context, slug: str, as_json: bool) -> None:
    """Print a campaign's journal."""
    from gateway.rendering import view_of
    from gateway.storage import campaigns
    from gateway.storage.records import public_record

    with app_of(context) as app, app.database.reading() as connection:
        row, campaign = campaigns.load(connection, campaigns.named(connection, slug).id)
        if as_json:
            print(public_record(connection, row).decode())
            return
        view = view_of(app, campaign)
        for record in campaigns.records(connection, row.id):
            print(app.wording.render("record.txt", view | {"record": record}).strip())
        if row.status == "ended":
            print(f"The dice secret was {row.secret}")


@commands.command()
@click.argument("source", metavar="RECORD")
@click.pass_context
def verify(context: click.Context, source: str) -> None:
    """Check every roll of a finished campaign from its published record.

    RECORD is a record.json, or a slug in this home.
    """
    import msgspec

    from gateway.storage import campaigns
    from gateway.storage.records import PublicRecord, public_record

    path = Path(source) / "record.json" if (Path(source) / "record.json").is_file() else Path(source)
    if path.is_file() or path.suffix:
        published = path.read_bytes()
    else:
        with app_of(context) as app, app.database.reading() as connection:
            published = public_record(connection, campaigns.named(connection, source))
    try:
        record = msgspec.json.decode(published.removeprefix(b"\xef\xbb\xbf"), type=PublicRecord)
    except msgspec.DecodeError as error:
        raise UserError(f"{source} is not a campaign's record ({error}). Use the final digest's record.json.") from None
    if record.secret is None:
        raise UserError(f"{record.name} has not ended, so its secret is not out yet. Try again with the final record.")
    if faults := list(record.faults(record.secret)):
        raise UserError(f"The record does not hold (faults found: {len(faults)}).\n{faults[0]}")
    print(f"All {record.rolls} rolls of {record.name} follow from the secret whose SHA-256 is {record.secret_hash}.")
