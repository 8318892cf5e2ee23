"""The `fieldpost` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import sys

import click

from gateway.cli import admin, campaigns, digests, file_checks, mail, new_home, options, queue, state
from gateway.cli.errors import INTERRUPTED, explain, status_of
from gateway.cli.root import cli

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's own 700, a tenth of a start goes on objects that all stay

for _module in (new_home, mail, options, campaigns, state, digests, file_checks, admin, queue):
    for _command in _module.commands.commands.values():
        cli.add_command(_command)


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python would sort through every module's objects on its way out
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", lambda **_: None)(errors="backslashreplace")
    try:
        status = cli(prog_name="fieldpost", standalone_mode=False)
    except click.Abort:
        status = INTERRUPTED
    except Exception as error:
        print(explain(error), file=sys.stderr)
        status = status_of(error)
    sys.exit(status or 0)
