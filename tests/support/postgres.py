"""A throw-away PostgreSQL server on loopback."""

import importlib.util
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.support.loopback import free_port, wait_until


def _programs():
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    return next((path.parent for path in [*on_path, *Path("/usr/lib/postgresql").glob("*/bin/initdb")]), None)


def why_unavailable():
    if _programs() is None:
        return "PostgreSQL is not installed"
    return None if importlib.util.find_spec("psycopg") else "psycopg, of the postgres extra, is not installed"


class Postgres:
    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._numbers, self.port = itertools.count(1), free_port()
        self._url, folder = f"postgresql://test@127.0.0.1:{self.port}/postgres", self._folder.name
        self._as_owner = {"cwd": folder}
        if os.getuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "nobody")
            self._as_owner["user"] = "nobody"
        command = [_programs() / "initdb", "-Ddata", "-Utest", "-Atrust", "-EUTF8", "--no-locale", "--no-sync"]
        subprocess.run(command, check=True, capture_output=True, **self._as_owner)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()

    def start(self):
        """With fsync off (-F): the tests kill processes, not the machine."""
        options = ["-F", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", self._folder.name]
        self._process = subprocess.Popen(
            [_programs() / "postgres", *options], stderr=subprocess.DEVNULL, **self._as_owner
        )
        wait_until(self._answers, seconds=60)

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()

    def new_database(self):
        """Its URL. It is really a schema, since a database is hundreds of files."""
        name = f"club{next(self._numbers)}"
        self._run(f"CREATE SCHEMA {name}")
        return f"{self._url}?options=-csearch_path%3D{name}"

    def new_real_database(self, options):
        """Its URL, for a user who is no administrator."""
        name = f"club{next(self._numbers)}"
        self._run(f"CREATE USER {name}")
        self._run(f"CREATE DATABASE {name} TEMPLATE template0 {options.format(user=name)}")
        return f"postgresql://{name}@127.0.0.1:{self.port}/{name}"

    def _run(self, statement):
        import psycopg

        with psycopg.connect(self._url, autocommit=True) as connection:
            connection.execute(statement)

    def _answers(self):
        import psycopg

        assert self._process.poll() is None, "PostgreSQL did not start"
        try:
            self._run("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True
