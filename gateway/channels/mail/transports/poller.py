"""The IMAP poller. It only reads: the mailbox is also a person's, who may read, move or delete anything in it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from gateway.channels.mail.transports.faults import summary
from gateway.channels.mail.transports.imap_folder import Contents, ImapFolder
from gateway.channels.mail.transports.new_mail import NewMail, Progress
from gateway.errors import UserError
from gateway.settings.model import FILE_NAME, Settings

log = logging.getLogger(__name__)

_SHORTEST_PAUSE_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 60
_LONGEST_IDLE_SECONDS = 9 * 60  # some servers drop a connection after ten minutes


class PollFailed(UserError):
    """The mailbox was not read to its end."""


def check_imap_login(settings: Settings, home: Path) -> None:
    """Log in and open the folder, taking nothing; raise a Problem if that fails."""
    if settings.imap is not None:
        with closing(ImapFolder(settings.imap, settings.oauth, home)) as folder:
            folder.examine()


class Poller:
    def __init__(self, settings: Settings, home: Path, mailbox: Progress) -> None:
        if settings.imap is None:
            raise UserError(f"There is no mailbox to read. Add an [imap] table to {FILE_NAME}.")
        self._settings, self._imap, self._home, self._mailbox = settings, settings.imap, home, mailbox
        self._new_mail = NewMail(settings, mailbox)
        self._stop = threading.Event()
        self._folder: ImapFolder | None = None
        self._retry_seconds = _SHORTEST_PAUSE_SECONDS

    def poll_once(self) -> int:
        """Store the new mail and say how much there was, or tell the mailbox `failed` and raise PollFailed."""
        with self._connected() as folder:
            return self._new_mail.collect(folder, folder.examine())

    def run(self, stop: threading.Event) -> None:
        """Poll until `stop` is set. The work is on a thread of its own, so that a silent server cannot hold us."""
        self._stop = stop
        watcher = threading.Thread(target=self._keep_watching, name="poller", daemon=True)
        watcher.start()
        stop.wait()
        if folder := self._folder:
            folder.interrupt()
        watcher.join(_SHORTEST_PAUSE_SECONDS)

    def _keep_watching(self) -> None:
        while not self._stop.is_set():
            try:
                with self._connected() as folder:
                    self._watch(folder)
            except Exception as error:  # even `failed` may fail, and polling must outlive it
                if not self._stop.is_set():
                    log.warning("%s", error if isinstance(error, PollFailed) else summary(error))
            self._stop.wait(self._retry_seconds)
            self._retry_seconds = min(self._retry_seconds * 2, _LONGEST_RETRY_SECONDS)

    def _watch(self, folder: ImapFolder) -> None:
        """Returns when a waiting connection drops. That is routine, and a failure only if the next one fails too."""
        while not self._stop.is_set():
            contents = folder.examine()
            stored = self._new_mail.collect(folder, contents)
            self._retry_seconds = _SHORTEST_PAUSE_SECONDS
            try:
                self._wait(folder, contents, busy=stored > 0)
            except UserError:
                return

    def _wait(self, folder: ImapFolder, polled: Contents, busy: bool) -> None:
        seconds = self._imap.poll_seconds
        if not folder.can_idle:
            self._stop.wait(seconds)
        elif not busy:  # or a talkative server would keep us spinning
            self._stop.wait(min(seconds, _SHORTEST_PAUSE_SECONDS))
        # IDLE does not announce what came before it. That can still slip between these two commands, so while mail
        # is coming we look again soon.
        if folder.examine() == polled and folder.can_idle:
            folder.idle(min(seconds, 1 if busy else _LONGEST_IDLE_SECONDS))

    @contextmanager
    def _connected(self) -> Iterator[ImapFolder]:
        try:
            self._folder = ImapFolder(self._imap, self._settings.oauth, self._home)
            with closing(self._folder):
                yield self._folder
        except Exception as error:
            why = str(error) if isinstance(error, UserError) else f"Mail is waiting in the mailbox: {summary(error)}"
            if not self._stop.is_set():
                self._mailbox.failed(why)
            raise PollFailed(why) from error
