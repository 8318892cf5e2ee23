"""One poll: storing the mailbox's new mail so that an interruption loses nothing."""

import logging
import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from email.parser import HeaderParser
from typing import Literal, Protocol

from msgspec.structs import replace

from gateway.channels.mail.transports.folder_scan import FolderScan
from gateway.channels.mail.transports.imap_folder import Contents, ImapFolder, Listing
from gateway.errors import UserError
from gateway.settings.model import Settings
from gateway.storage.arrivals import Arrival, Bookmark

log = logging.getLogger(__name__)

_TRIES_BEFORE_OTHERS_PASS = 3
_HEADER_BYTES = 64 * 1024
_RECIPIENT_HEADERS = ("Delivered-To", "X-Original-To", "X-Delivered-To", "Envelope-To", "To", "Cc")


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


class NewMail:
    def __init__(self, settings: Settings, mailbox: Progress) -> None:
        self._settings, self._mailbox = settings, mailbox
        self._failed_fetches: Counter[Listing] = Counter()
        self._junk_fault = ""

    def collect(self, folder: ImapFolder, contents: Contents) -> int:
        """Store what is new in a folder that has just been examined, and in the junk folder. Says how many mails."""
        began = datetime.now(UTC)
        oldest = self._mailbox.created().replace(microsecond=0)  # a server counts in whole seconds
        mark = self._mailbox.bookmark()
        if mark and oldest > began:  # the home was made by a clock that was ahead
            oldest = min(mark.polled_at, began) - timedelta(days=1)
        mark = mark or Bookmark(contents.uid_validity, 0, oldest)
        main = FolderScan(folder, contents, mark, oldest)
        # A first look at the junk goes back no further than one after a renumbering, or stale orders would run.
        junk = self._scan_junk(folder, mark.junk or Bookmark(0, 0, mark.polled_at), oldest)
        scans = [main, junk] if junk else [main]

        def bookmark() -> Bookmark:
            return replace(main.mark, junk=junk.mark if junk else mark.junk)

        stored = 0
        for listing, scan in self._in_turn(scans):
            folder.return_to(scan.contents)
            arrival = self._fetch(folder, listing, "junk" if scan is junk else "imap")
            scan.note_fetched(listing.uid)
            if arrival.raw:
                self._mailbox.store(arrival, bookmark())
                stored += 1
        for scan in scans:
            scan.finish(began)
        self._mailbox.polled(bookmark())
        self._failed_fetches.clear()
        return stored

    def _scan_junk(self, folder: ImapFolder, mark: Bookmark, oldest: datetime) -> FolderScan | None:
        """A junk folder that cannot be opened holds up neither the inbox nor the deadlines."""
        if not (self._settings.imap and self._settings.imap.read_junk and (name := folder.junk_folder())):
            return None
        try:
            contents = folder.examine(name)
        except UserError as fault:
            if self._junk_fault != name:
                log.warning("%s", fault)
            self._junk_fault = name
            return None
        self._junk_fault = ""
        return FolderScan(folder, contents, mark, oldest)

    def _in_turn(self, scans: list[FolderScan]) -> list[tuple[Listing, FolderScan]]:
        """In order of arrival, whatever the folder, or a late mail would fire a deadline that an earlier one has met.

        A mail that the server keeps failing to hand over goes last: it is never given up, and it stops no other.
        """
        wanted = [(listing, scan) for scan in scans for listing in scan.wanted]
        return sorted(wanted, key=lambda one: (self._failed_fetches[one[0]] >= _TRIES_BEFORE_OTHERS_PASS, one[0]))

    def _fetch(self, folder: ImapFolder, listing: Listing, source: Literal["imap", "junk"]) -> Arrival:
        oversize = listing.size > self._settings.limits.mail_bytes
        try:
            raw = folder.fetch(listing.uid, headers_only=oversize)
        except UserError as problem:
            self._failed_fetches[listing] += 1
            cause = str(problem).partition("\n")[0]
            raise UserError(
                f"Could not fetch the mail that arrived at {listing.arrived:%Y-%m-%d %H:%M %Z}. {cause}\n"
                "If this lasts, move that mail to another folder."
            ) from None
        sender, recipient = _envelope(raw, self._settings)
        return Arrival(raw, sender, recipient, listing.arrived, source, listing.size if oversize else 0)


def _envelope(raw: bytes, settings: Settings) -> tuple[str | None, str]:
    """The sender and recipient, as far as the mailbox's server noted them. A plus-address wins, for its reply key."""
    head = re.split(rb"\r?\n\r?\n", raw[:_HEADER_BYTES], maxsplit=1)[0]
    headers = HeaderParser().parsestr(head.decode(errors="replace").replace("\0", ""))
    named = " ".join(value for name in _RECIPIENT_HEADERS for value in headers.get_all(name, []))
    tagged = (word for word in re.split(r'[\s<>,;:"()]+', named) if "+" in word and settings.is_ours(word))
    path = headers.get("Return-Path")
    return None if path is None else path.strip("<> \t\r\n"), next(tagged, settings.address)
