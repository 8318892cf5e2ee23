"""The `fieldpost` command: within the test's process, which is quick, or as a process of its own."""

import io
import logging
import subprocess
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from gateway.cli import main
from tests.support.loopback import wait_until

PROGRAM = [sys.executable, "-c", "from gateway.cli import main; main()"]


class Result(NamedTuple):
    status: int
    out: str
    err: str


def fieldpost(home, *words, stdin=b""):
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["fieldpost", "--home", str(home), *map(str, words)]),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        patch.object(logging, "basicConfig"),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as exit:
            return Result(exit.code, out.getvalue(), err.getvalue())


def at_console(club, *words, **options):
    """In a club's home, at the time on its clock."""
    return fieldpost(club.home, "--now", club.now.isoformat(), *words, **options)


def add_settings(home, text):
    with (home / "fieldpost.toml").open("a") as settings:
        settings.write(f"\n{text}\n")


class Serve:
    """A real `fieldpost serve`. Leaving the `with` block kills it, if it still runs."""

    def __init__(self, home):
        self.home = home
        self._output = tempfile.NamedTemporaryFile(suffix=".log")  # noqa: SIM115 (closed in __exit__)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self._output.close()

    @property
    def log(self):
        return Path(self._output.name).read_text()

    def start(self):
        self.process = subprocess.Popen([*PROGRAM, "--home", self.home, "serve"], stderr=self._output)
        self.pid = self.process.pid
        return self

    def wait_for(self, words, times=1):
        def is_logged():
            assert self.process.poll() is None, self.log
            return self.log.count(words) >= times

        wait_until(is_logged, seconds=60)

    def kill(self):
        self.process.kill()
        return self.process.wait()

    def stop(self):
        """Its exit status after SIGTERM."""
        self.process.terminate()
        return self.process.wait(timeout=60)
