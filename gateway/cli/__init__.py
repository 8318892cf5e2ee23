"""The `fieldpost` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys

from gateway.cli import campaigns, mail, publishing, reading, setting_up, state
from gateway.cli.app import app
from gateway.errors import Problem

for _module in (setting_up, mail, campaigns, state, publishing, reading):
    app.add_typer(_module.commands)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", lambda **_: None)(errors="backslashreplace")
    try:
        app(prog_name="fieldpost")
    except Exception as error:
        print(explain(error), file=sys.stderr)
        sys.exit(1)


def explain(error: Exception) -> str:
    """One or two plain lines that name the cause, never a traceback."""
    from parser.toml_files import FileMistake

    if isinstance(error, Problem | FileMistake):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'A file or connection failed'}: {error.strerror or error}."
    if cause := getattr(error, "orig", None):
        words = str(cause).partition("\n")[0]
        return (
            f"The database failed: {words}.\nCheck the disk and the `database` setting; `fieldpost doctor` says more."
        )
    first_line = str(error).partition("\n")[0][:200]
    return f"Fieldpost met a fault of its own ({type(error).__name__}: {first_line}).\nNothing was left half done."
