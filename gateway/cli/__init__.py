"""The `fieldpost` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys

from gateway.cli import campaigns, mail, publishing, queue, reading, setting_up, state, upkeep
from gateway.cli.app import app
from gateway.cli.errors import explain, status_of

for _module in (setting_up, mail, campaigns, state, publishing, reading, upkeep, queue):
    app.add_typer(_module.commands)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", lambda **_: None)(errors="backslashreplace")
    try:
        status = app(prog_name="fieldpost", standalone_mode=False)
    except Exception as error:
        print(explain(error), file=sys.stderr)
        status = status_of(error)
    sys.exit(status or 0)
