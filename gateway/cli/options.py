"""The command that says what a person can order now."""

from typing import TYPE_CHECKING, Any

import click

from gateway.cli.root import app_of, json_option

if TYPE_CHECKING:
    from engine.core.options import Option

commands = click.Group()


@commands.command()
@click.option("--as", "address", required=True, metavar="ADDRESS", help="The person who would give the orders.")
@click.option("--campaign", metavar="SLUG", help="Without it, all of their campaigns.")
@json_option
@click.pass_context
def options(context: click.Context, address: str, campaign: str | None, as_json: bool) -> None:
    """List what a person can order now. Changes nothing, and sends nothing."""
    import json

    from gateway.orders.options import options_of
    from gateway.rendering import view_of
    from gateway.settings.model import checked_identity
    from gateway.storage import people

    try:
        address = checked_identity("--as", address)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    with app_of(context) as app, app.database.reading() as connection:
        found = list(options_of(app, connection, people.person_at(connection, address), campaign))
    if not as_json:
        print(app.wording.render("options.txt", view_of(app, None) | {"found": found}).strip())
        return
    for one in found:
        for option in one.options:
            whole = {"campaign": one.campaign.setup.slug, **_described(option), "example": one.example_of(option)}
            print(json.dumps(whole))


def _described(option: "Option") -> dict[str, Any]:
    from msgspec import to_builtins

    return {
        "title": option.title,
        "form": option.form,
        "fixed": dict(option.fixed),
        "blanks": to_builtins(option.blanks),
        "battle": option.battle,
        "order": option.inner and _described(option.inner),
    }
