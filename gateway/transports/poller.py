"""The IMAP poller. It only reads: the mailbox is also a person's, who may read, move or delete anything in it."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from email.parser import HeaderParser
from pathlib import Path
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from gateway.errors import Problem
from gateway.settings.model import FILE_NAME, Settings
from gateway.transports.arrival import Arrival
from gateway.transports.faults import summary
from gateway.transports.imap_folder import Contents, ImapFolder, Listing

log = logging.getLogger(__name__)

_SHORTEST_PAUSE_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 60
_LONGEST_IDLE_SECONDS = 9 * 60  # some servers drop a connection after ten minutes
_HEADER_BYTES = 64 * 1024
_RECIPIENT_HEADERS = ("Delivered-To", "X-Original-To", "X-Delivered-To", "Envelope-To", "To", "Cc")


class Bookmark(Struct, frozen=True):
    uid_validity: int
    last_uid: int  # everything up to this one is dealt with
    polled_at: datetime  # when the last good poll began


class Progress(Protocol):
    """Where the poller keeps its mail and its place. After an interruption, `store` may be given a mail again."""

    def created(self) -> datetime:
        """When the home was made. Older mail is skipped."""

    def bookmark(self) -> Bookmark | None: ...

    def store(self, arrival: Arrival, bookmark: Bookmark) -> None:
        """Keep both in one commit."""

    def polled(self, bookmark: Bookmark) -> None:
        """A good poll has ended."""

    def failed(self, why: str) -> None: ...


class PollFailed(Problem):
    """The mailbox was not read to its end."""


def check_imap_login(settings: Settings, home: Path) -> None:
    """Log in and open the folder, taking nothing; raise a Problem if that fails."""
    if settings.imap is not None:
        with closing(ImapFolder(settings.imap, settings.oauth, home)) as folder:
            folder.examine()


class Poller:
    def __init__(self, settings: Settings, home: Path, mailbox: Progress) -> None:
        if settings.imap is None:
            raise Problem(f"There is no mailbox to read. Add an [imap] table to {FILE_NAME}.")
        self._settings, self._imap, self._home, self._mailbox = settings, settings.imap, home, mailbox
        self._stop = threading.Event()
        self._folder: ImapFolder | None = None
        self._retry_seconds = _SHORTEST_PAUSE_SECONDS

    def poll_once(self) -> int:
        """Store the new mail and say how much there was, or tell the mailbox `failed` and raise PollFailed."""
        with self._connected() as folder:
            return self._poll(folder)[1]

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
            contents, stored = self._poll(folder)
            self._retry_seconds = _SHORTEST_PAUSE_SECONDS
            try:
                self._wait(folder, contents, busy=stored > 0)
            except Problem:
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
            why = str(error) if isinstance(error, Problem) else f"Mail is waiting in the mailbox: {summary(error)}"
            if not self._stop.is_set():
                self._mailbox.failed(why)
            raise PollFailed(why) from error

    def _poll(self, folder: ImapFolder) -> tuple[Contents, int]:
        began, contents = datetime.now(UTC), folder.examine()
        oldest = self._mailbox.created().replace(microsecond=0)  # a server counts in whole seconds
        mark = self._mailbox.bookmark() or Bookmark(contents.uid_validity, 0, oldest)
        renumbered = mark.uid_validity != contents.uid_validity
        if renumbered:
            oldest = max(oldest, mark.polled_at - timedelta(days=1))
        done = 0 if renumbered else mark.last_uid
        highest = max(done, folder.highest_uid() if contents.mails else 0)
        listed = folder.listings(done + 1, highest, since=None if done else oldest) if highest > done else []
        wanted = [listing for listing in listed if listing.arrived >= oldest]
        if (skipped := (len(listed) if done else contents.mails) - len(wanted)) > 0:
            log.info("Skipped %d mails that arrived before %s.", skipped, f"{oldest:%Y-%m-%d %H:%M %Z}")
        stored = self._take(folder, wanted, mark, renumbered)
        self._mailbox.polled(Bookmark(contents.uid_validity, highest, began))
        return contents, stored

    def _take(self, folder: ImapFolder, wanted: list[Listing], mark: Bookmark, renumbered: bool) -> int:
        """Store each mail, with a bookmark from which an interrupted poll misses nothing.

        Order of arrival is not always order of UID, so the bookmark stays below the lowest UID still to come. After a
        renumbering it stays as it was, since it alone says how far back to look.
        """
        to_come = sorted((listing.uid for listing in wanted), reverse=True)
        taken: set[int] = set()
        stored = 0
        for listing in wanted:
            oversize = listing.size > self._settings.limits.mail_bytes
            raw = folder.fetch(listing.uid, headers_only=oversize)
            if raw is None:
                continue
            taken.add(listing.uid)
            while to_come and to_come[-1] in taken:
                uid = to_come.pop()
                mark = mark if renumbered else replace(mark, last_uid=uid)
            if raw:
                sender, recipient = _envelope(raw, self._settings)
                size = listing.size if oversize else 0
                self._mailbox.store(Arrival(raw, sender, recipient, listing.arrived, "imap", size), mark)
                stored += 1
        if withheld := next((listing for listing in wanted if listing.uid not in taken), None):
            raise Problem(
                f"{self._imap.host} will not hand over the mail of {withheld.arrived:%Y-%m-%d %H:%M %Z}.\n"
                f'If this lasts, move that mail out of "{self._imap.folder}".'
            )
        return stored


def _envelope(raw: bytes, settings: Settings) -> tuple[str | None, str]:
    """The sender and recipient, as far as the mailbox's server noted them. A plus-address wins, for its reply key."""
    head = re.split(rb"\r?\n\r?\n", raw[:_HEADER_BYTES], maxsplit=1)[0]
    headers = HeaderParser().parsestr(head.decode(errors="replace").replace("\0", ""))
    named = " ".join(value for name in _RECIPIENT_HEADERS for value in headers.get_all(name, []))
    tagged = (word for word in re.split(r'[\s<>,;:"()]+', named) if "+" in word and settings.is_ours(word))
    path = headers.get("Return-Path")
    return None if path is None else path.strip("<> \t\r\n"), next(tagged, settings.address)
