"""One poll: which mail in the folder is new, and storing it so that an interruption loses nothing."""

import logging
import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from email.parser import HeaderParser
from typing import Protocol

from msgspec.structs import replace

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

    def collect(self, folder: ImapFolder, contents: Contents) -> int:
        """Store what is new in a folder that has just been examined, and say how many mails that was."""
        began = datetime.now(UTC)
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
        stored = self._store_all(folder, wanted, mark, renumbered)
        self._mailbox.polled(Bookmark(contents.uid_validity, highest, began))
        self._failed_fetches.clear()
        return stored

    def _store_all(self, folder: ImapFolder, wanted: list[Listing], mark: Bookmark, renumbered: bool) -> int:
        """Store each mail, with a bookmark from which an interrupted poll misses nothing.

        Order of arrival is not always order of UID, so the bookmark stays below the lowest UID still to come. After a
        renumbering it stays as it was, since it alone says how far back to look. A mail that the server keeps failing
        to hand over goes last: it is never given up, and it stops no other.
        """
        to_come = sorted((listing.uid for listing in wanted), reverse=True)
        fetched: set[int] = set()
        stored = 0
        for listing in sorted(wanted, key=lambda listing: self._failed_fetches[listing] >= _TRIES_BEFORE_OTHERS_PASS):
            arrival = self._fetch(folder, listing)
            fetched.add(listing.uid)
            while not renumbered and to_come and to_come[-1] in fetched:
                mark = replace(mark, last_uid=to_come.pop())
            if arrival.raw:
                self._mailbox.store(arrival, mark)
                stored += 1
        return stored

    def _fetch(self, folder: ImapFolder, listing: Listing) -> Arrival:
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
        return Arrival(raw, sender, recipient, listing.arrived, "imap", listing.size if oversize else 0)


def _envelope(raw: bytes, settings: Settings) -> tuple[str | None, str]:
    """The sender and recipient, as far as the mailbox's server noted them. A plus-address wins, for its reply key."""
    head = re.split(rb"\r?\n\r?\n", raw[:_HEADER_BYTES], maxsplit=1)[0]
    headers = HeaderParser().parsestr(head.decode(errors="replace").replace("\0", ""))
    named = " ".join(value for name in _RECIPIENT_HEADERS for value in headers.get_all(name, []))
    tagged = (word for word in re.split(r'[\s<>,;:"()]+', named) if "+" in word and settings.is_ours(word))
    path = headers.get("Return-Path")
    return None if path is None else path.strip("<> \t\r\n"), next(tagged, settings.address)
