"""The options that come before any command, and the home that they lead to."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from gateway.app import App

slug_argument = click.argument("slug")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@dataclass(frozen=True)
class Options:
    given_home: Path | None
    now: datetime | None

    @property
    def home(self) -> Path:
        return (self.given_home or Path()).resolve()


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise click.BadParameter("write it as ISO 8601, such as 2027-01-04T09:00:00Z.") from None


@click.group(cls=_InOrderOfUse)
@click.option(
    "--home",
    type=click.Path(path_type=Path),
    envvar="FIELDPOST_HOME",
    show_envvar=True,
    metavar="DIR",
    help="The folder with fieldpost.toml and the database.",
)
@click.option(
    "--now", type=_moment, metavar="TIME", help="Set the clock, for rehearsals. UTC unless it says otherwise."
)
@click.version_option(package_name="fieldpost", message="fieldpost %(version)s", help="Print the version and exit.")
@click.pass_context
def cli(context: click.Context, home: Path | None, now: datetime | None) -> None:
    """Runs tabletop wargame campaigns by mail. New here? Try `fieldpost setup`, or `fieldpost demo`."""
    context.obj = Options(home, now)
    logging.basicConfig(format="%(message)s", level=logging.WARNING)


@contextmanager
def app_of(context: click.Context, *, serving: bool = False) -> Iterator["App"]:
    from gateway.app import real_time
    from gateway.service.startup import open_app
    from gateway.storage.occupancy import sharing

    given: Options = context.obj
    began, start = time.monotonic(), given.now

    def set_time() -> datetime:
        assert start is not None
        return start + timedelta(seconds=time.monotonic() - began) if serving else start

    with sharing(given.home, serving=serving), closing(open_app(given.home, set_time if start else real_time)) as app:
        yield app
