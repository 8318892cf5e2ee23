"""Which mail in one folder is new, and how far a poll has come with it."""

import logging
from datetime import datetime, timedelta

from msgspec.structs import replace

from gateway.channels.mail.transports.imap_folder import Contents, ImapFolder
from gateway.storage.arrivals import Bookmark

log = logging.getLogger(__name__)


class FolderScan:
    def __init__(self, folder: ImapFolder, contents: Contents, mark: Bookmark, oldest: datetime) -> None:
        """The folder has just been examined. Mail that arrived before `oldest` is skipped."""
        self.contents, self.mark = contents, mark
        self._is_renumbered = mark.uid_validity != contents.uid_validity
        if self._is_renumbered:
            oldest = max(oldest, mark.polled_at - timedelta(days=1))
        done = 0 if self._is_renumbered else mark.last_uid
        self._highest = highest = max(done, folder.highest_uid() if contents.mails else 0)
        listed = folder.listings(done + 1, highest, since=None if done else oldest) if highest > done else []
        self.wanted = [listing for listing in listed if listing.arrived >= oldest]
        if (skipped := (len(listed) if done else contents.mails) - len(self.wanted)) > 0:
            log.info("Skipped %d mails in %s that arrived before %s.", skipped, contents.name, f"{oldest:%F %R %Z}")
        self._to_come = sorted((listing.uid for listing in self.wanted), reverse=True)
        self._fetched: set[int] = set()

    def note_fetched(self, uid: int) -> None:
        """Move the bookmark only so far that an interrupted poll misses nothing.

        Order of arrival is not always order of UID, so it stays below the lowest UID still to come. After a
        renumbering it stays as it was, since it alone says how far back to look.
        """
        self._fetched.add(uid)
        while not self._is_renumbered and self._to_come and self._to_come[-1] in self._fetched:
            self.mark = replace(self.mark, last_uid=self._to_come.pop())

    def finish(self, began: datetime) -> None:
        self.mark = Bookmark(self.contents.uid_validity, self._highest, began)
