"""How a command fails: with one or two plain lines that name the cause, never a traceback."""

import click

from gateway.errors import UserError

REFUSED = 1
WRONG_CALL = 2
TRY_AGAIN = 75  # EX_TEMPFAIL, on which a mail server keeps the mail
INTERRUPTED = 130

_LOCKED = "Another process has kept it locked for too long. Stop any Fieldpost that hangs, and try again."
_DATABASE_ADVICE = {
    "is locked": _LOCKED,
    "lock timeout": _LOCKED,
    "permission denied for schema": "Its user must own it. As the administrator: ALTER DATABASE name OWNER TO user;",
    "": "Check the disk, and `database` in fieldpost.toml. If the database is damaged, use `fieldpost restore`.",
}


def status_of(error: Exception) -> int:
    return WRONG_CALL if isinstance(error, click.UsageError) else REFUSED


def explain(error: Exception) -> str:
    from parser.toml_files import FileMistake

    if isinstance(error, UserError | FileMistake):
        return str(error)
    if isinstance(error, click.UsageError):
        return _wrong_call(error.format_message(), error.ctx.command_path if error.ctx else "fieldpost")
    if isinstance(error, OSError):
        return f"{error.filename or 'A file or connection failed'}: {error.strerror or error}."
    if type(cause := getattr(error, "orig", error)).__module__.startswith(("sqlite3", "psycopg")):
        words = str(cause).partition("\n")[0]
        advice = next(advice for sign, advice in _DATABASE_ADVICE.items() if sign in words)
        return f"The database failed: {words}.\n{advice}"
    first_line = str(error).partition("\n")[0][:200]
    return f"Fieldpost met a fault of its own ({type(error).__name__}: {first_line}).\nNothing was left half done."


def _wrong_call(words: str, command: str) -> str:
    if words.startswith("Usage:"):  # no command was given, and this is the list of them
        return words
    return f"{' '.join(words.split())}\nSee `{command} --help`."
