"""The options that come before any command, and the home that they lead to."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from gateway.app import App

cli = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

Slug = Annotated[str, typer.Argument(help="The campaign's short name.", metavar="SLUG", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]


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
        raise typer.BadParameter("write it as ISO 8601, such as 2027-01-04T09:00:00Z.") from None


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"fieldpost {version('fieldpost')}")
        raise typer.Exit


@cli.callback()
def options(
    context: typer.Context,
    home: Annotated[
        Path | None,
        typer.Option(envvar="FIELDPOST_HOME", metavar="DIR", help="The folder with fieldpost.toml and the database."),
    ] = None,
    now: Annotated[
        datetime | None,
        typer.Option(
            parser=_moment, metavar="TIME", help="Set the clock, for rehearsals. UTC unless it says otherwise."
        ),
    ] = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Runs tabletop wargame campaigns by mail. New here? Try `fieldpost setup`, or `fieldpost demo`."""
    context.obj = Options(home, now)
    logging.basicConfig(format="%(message)s", level=logging.WARNING)


@contextmanager
def app_of(context: typer.Context, *, serving: bool = False) -> Iterator["App"]:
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
