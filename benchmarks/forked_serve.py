"""A real `fieldpost serve` that starts in a moment, being forked from a process that has loaded Fieldpost's code.

That process has opened no home, so each life begins with nothing of the last one's but what is stored.
"""

import gc
import os
import signal
import subprocess
import sys
from contextlib import suppress
from importlib import import_module

from tests.support.processes import Serve

_LOADED_LATE = """
    gateway.cli.mail gateway.admin.monitor gateway.service.server gateway.channels.web.site
    gateway.channels.mail.transports.poller gateway.channels.forum.rounds gateway.channels.forum.outgoing.standing_posts
    gateway.channels.forum.backends.discourse gateway.channels.forum.backends.smf gateway.channels.forum.backends.phpbb
    gateway.service.startup gateway.channels.forum.outgoing.channels gateway.channels.forum.intake.reader
    gateway.channels.web.reader gateway.admin.forums
    sqlalchemy.dialects.postgresql.psycopg psycopg alembic httpcore anyio._backends._asyncio
"""


class ForkedServe(Serve):
    def __enter__(self):
        command = [sys.executable, "-m", "benchmarks.forked_serve", "--home", self.home, "serve"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._output}
        self._parent = subprocess.Popen(command, text=True, bufsize=1, **pipes)
        return self.start()

    def __exit__(self, *_):
        self._parent.communicate()
        self._output.close()

    def start(self):
        self.pid = self._ask("start")
        return self

    def kill(self):
        return self._ask(signal.SIGKILL.value)

    def stop(self):
        return self._ask(signal.SIGTERM.value)

    def _ask(self, what):
        print(what, file=self._parent.stdin)
        return int(self._parent.stdout.readline())


def main() -> None:
    """Answers "start" with the child's id, and then a signal's number with the child's exit status."""
    from gateway import cli
    from parser.english.grammar import opening_words
    from templates.wording import _built_in

    for name in _LOADED_LATE.split():
        with suppress(ImportError):  # this only saves time
            import_module(name)
    opening_words()
    templates = _built_in()
    for name in templates.list_templates(("txt", "html")):
        if name.startswith(("common/", "node/")) and "/setup/" not in name:
            templates.get_template(name)
    gc.freeze()
    while sys.stdin.readline():
        if (child := os.fork()) == 0:
            cli.main()
        with suppress(BrokenPipeError):  # if the benchmark has gone, the child must still be ended
            print(child, flush=True)
        os.kill(child, int(sys.stdin.readline() or signal.SIGKILL))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    main()
