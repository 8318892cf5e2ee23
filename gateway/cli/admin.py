"""Commands that look after a home: doctor, health, backup, restore and move-database."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from gateway.admin.findings import Finding
from gateway.cli.root import app_of

commands = typer.Typer()


@commands.command()
def doctor(
    context: typer.Context,
    wait: Annotated[float, typer.Option(min=1, metavar="SECONDS", help="How long a test mail may take.")] = 30,
    retry_login: Annotated[
        bool, typer.Option("--retry-login", help="Try a password that a forum has refused.")
    ] = False,
) -> None:
    """Check the set-up end to end, and say how to mend it."""
    from gateway.admin.doctor import examine_home

    with app_of(context) as app:
        _report(examine_home(app, wait, retries_login=retry_login))


@commands.command()
def health(context: typer.Context) -> None:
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
        raise typer.Exit(1)


@commands.command()
def backup(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A file or folder. [default: backups in the home]")
    ] = None,
) -> None:
    """Copy the home to one file. It holds the database, settings, tokens and templates. `serve` may be running."""
    from gateway.service.daily_backups import forget_backup_failure
    from gateway.storage.backups import backups_folder, dated, write_backup
    from gateway.storage.scratch import clear_leftovers

    with app_of(context) as app:
        clear_leftovers(app.home)
        path = file or backups_folder(app.home)
        print(write_backup(app.home, app.database, dated(path, "fieldpost", ".zip") if path.is_dir() else path))
        forget_backup_failure(app.home)


@commands.command()
def restore(context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]) -> None:
    """Put a backup back, keeping what it replaces. `serve` may be running."""
    from gateway.admin.restore import restore_backup

    kept = restore_backup(context.obj.home, file)
    print(f"Restored {context.obj.home} from {file}." + (f" What it replaced is in {kept}." if kept else ""))
    print("Orders given since the backup are undone, except those in the mailbox, which run again. Tell the players.")


@commands.command("move-database")
def move_database(
    context: typer.Context,
    url: Annotated[str, typer.Argument(metavar="URL", help="An empty database: postgresql://user@host/name")],
) -> None:
    """Move this home from SQLite to PostgreSQL."""
    from gateway.admin.database_move import move_to_postgresql

    kept = move_to_postgresql(context.obj.home, url)
    print(f"This home is on PostgreSQL now, and fieldpost.toml says so. The SQLite file is in {kept}.")
