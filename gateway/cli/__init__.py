"""The `fieldpost` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys

from gateway.cli import admin, campaigns, digests, file_checks, mail, new_home, options, queue, state
from gateway.cli.errors import explain, status_of
from gateway.cli.root import cli

for _module in (new_home, mail, options, campaigns, state, digests, file_checks, admin, queue):
    cli.add_typer(_module.commands)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", lambda **_: None)(errors="backslashreplace")
    try:
        status = cli(prog_name="fieldpost", standalone_mode=False)
    except Exception as error:
        print(explain(error), file=sys.stderr)
        status = status_of(error)
    sys.exit(status or 0)
