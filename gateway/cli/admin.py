"""Commands that look after a home: doctor, health, backup, restore and move-database."""

from collections.abc import Iterable
from pathlib import Path

import click

from gateway.admin.findings import Finding
from gateway.cli.root import app_of

commands = click.Group()


@commands.command()
@click.option(
    "--wait",
    type=click.FloatRange(min=1),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long a test mail may take.",
)
@click.option("--retry-login", is_flag=True, help="Try a password that a forum has refused.")
@click.pass_context
def doctor(context: click.Context, wait: float, retry_login: bool) -> None:
    """Check the set-up end to end, and say how to mend it."""
    from gateway.admin.doctor import examine_home

    with app_of(context) as app:
        _report(examine_home(app, wait, retries_login=retry_login))


@commands.command()
@click.pass_context
def health(context: click.Context) -> None:
    """Status 0 if `serve` or `tick` has run lately and nothing is stuck. It asks no server."""
    from gateway.admin.health import faults_of

    with app_of(context) as app:
        _report(faults_of(app))


def _report(findings: Iterable[Finding]) -> None:
    faults = 0
    for verdict, topic, words in findings:
        print(f"{verdict:5}  {topic}: {words}".replace("\n", "\n       "), flush=True)
        faults += verdict == "FAULT"
    print(f"Faults to mend: {faults}." if faults else "All is well.")
    if faults:
        raise click.exceptions.Exit(1)


@commands.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.pass_context
def backup(context: click.Context, file: Path | None) -> None:
    """Copy the home to one file. It holds the database, settings, tokens and templates. `serve` may be running.

    FILE may be a folder. Without it, the copy goes to backups in the home.
    """
    from gateway.service.daily_backups import forget_backup_failure
    from gateway.storage.backups import backups_folder, dated, write_backup
    from gateway.storage.scratch import clear_leftovers

    with app_of(context) as app:
        clear_leftovers(app.home)
        path = file or backups_folder(app.home)
        print(write_backup(app.home, app.database, dated(path, "fieldpost", ".zip") if path.is_dir() else path))
        forget_backup_failure(app.home)


@commands.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.pass_context
def restore(context: click.Context, file: Path) -> None:
    """Put a backup back, keeping what it replaces. `serve` may be running."""
    from gateway.admin.restore import restore_backup

    kept = restore_backup(context.obj.home, file)
    print(f"Restored {context.obj.home} from {file}." + (f" What it replaced is in {kept}." if kept else ""))
    print("Orders given since the backup are undone, except those in the mailbox, which run again. Tell the players.")


@commands.command("move-database")
@click.argument("url")
@click.pass_context
def move_database(context: click.Context, url: str) -> None:
    """Move this home from SQLite to PostgreSQL. URL is an empty database: postgresql://user@host/name"""
    from gateway.admin.database_move import move_to_postgresql

    kept = move_to_postgresql(context.obj.home, url)
    print(f"This home is on PostgreSQL now, and fieldpost.toml says so. The SQLite file is in {kept}.")
