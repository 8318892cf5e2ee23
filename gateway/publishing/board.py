"""Writing the public board to a folder, at a cost that follows what has changed since it was last written."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from engine.core.ids import PersonId
from engine.core.scoring.honours import Career, careers
from engine.core.state import AnyCampaign
from gateway.app import App
from gateway.errors import UserError
from gateway.publishing.board_files import Asset, BoardFiles, Folder, fingerprint, look
from gateway.publishing.disk import write_file
from gateway.storage import campaigns, editions, people
from gateway.storage.campaigns import CampaignRow
from gateway.storage.database import PASSING_FAULTS

_STAMP_FILE = ".stamp.json"


class WrittenFile(Struct, array_like=True):
    source: str  # a fingerprint of what it was made from
    size: int
    modified: int


class WrittenFolder(Struct):
    revision: str = ""  # a fingerprint of all that its files were made from
    files: dict[str, WrittenFile] = {}


class Progress(Struct):
    """The part of a stamp that is enough to tell that nothing has happened."""

    progress: str = ""


class Stamp(Progress):
    """What the board was last written from."""

    folders: dict[str, WrittenFolder] = {}


def publish_board(app: App, out: Path) -> Path:
    """Write whatever is missing, altered or out of date, and give the main page."""
    if faults := _Writer(app, out).write():
        raise UserError("\n".join(faults))
    return out / "index.html"


def refresh_board(app: App) -> list[str]:
    """Bring the folder that the settings name up to date, and say why any campaign's pages are not.

    With nothing changed, this reads a few numbers.
    """
    if not app.settings.board.folder:
        return []
    out = Path(app.settings.board.folder)
    with suppress(OSError, msgspec.DecodeError):
        if msgspec.json.decode((out / _STAMP_FILE).read_bytes(), type=Progress).progress == _progress(app):
            return []
    return _Writer(app, out).write()


def _progress(app: App) -> str:
    with app.database.reading() as connection:
        rows = campaigns.every(connection)
        counts = [editions.count(connection, row.id) for row in rows], editions.picture_count(connection)
        return fingerprint((look(app), rows, counts, people.every_name(connection)))


class _Writer:
    def __init__(self, app: App, out: Path) -> None:
        self._app, self._out, self._files, self._look = app, out, BoardFiles(app), look(app)
        self._stamp = Stamp()
        with suppress(OSError, msgspec.DecodeError):
            self._stamp = msgspec.json.decode((out / _STAMP_FILE).read_bytes(), type=Stamp)

    def write(self) -> list[str]:
        progress = _progress(self._app)  # before the reading, so that a change meanwhile is noticed next time
        with self._app.database.reading() as connection:
            rows, merits = campaigns.every(connection), careers(campaigns.all_merits(connection))
        self._write_pictures()
        states, faults = [], []
        for row in rows:
            try:
                states.append(self._write_campaign(row, merits))
            except PASSING_FAULTS:
                raise
            except Exception as error:  # one campaign's fault must not stop the pages of the others
                faults.append(f"The board is written, but for {row.slug}. {_why(error)}")
        self._write_top(states, merits)
        self._stamp.progress = "" if faults else progress  # so that it is tried again
        write_file(self._out / _STAMP_FILE, msgspec.json.encode(self._stamp))
        return faults

    def _write_pictures(self) -> None:
        """Posts point to them, so only one that its sender or a referee has removed is deleted."""
        with self._app.database.reading() as connection:
            names = set(editions.picture_names(connection))
            if not self._is_current("pictures/", revision := fingerprint(sorted(names))):
                kept: Folder = {name: Asset(partial(editions.picture, connection, name), name) for name in names}
                self._write_files("pictures/", revision, kept)
        for file in (self._out / "pictures").glob(f"{editions.SENT}*"):
            if file.name not in names:
                file.unlink(missing_ok=True)

    def _write_campaign(self, row: CampaignRow, merits: dict[PersonId, Career]) -> AnyCampaign:
        with self._app.database.reading() as connection:
            state = campaigns.load(connection, row.id)[1]
            honours = [merits.get(army.player, Career()).honours for army in state.armies.values()]
            shown = (state, editions.count(connection, row.id), people.public_names(connection, state), honours)
        if not self._is_current(row.slug, revision := fingerprint((self._look, shown), row.secret)):
            self._write_files(row.slug, revision, self._files.campaign_folder(row.id))
        return state

    def _write_top(self, states: list[AnyCampaign], merits: dict[PersonId, Career]) -> None:
        revisions = [self._stamp.folders[state.setup.slug].revision for state in states]
        if not self._is_current("", revision := fingerprint((self._look, revisions))):
            self._write_files("", revision, self._files.top_folder(states, merits))

    def _is_current(self, folder: str, revision: str) -> bool:
        written = self._stamp.folders.get(folder, WrittenFolder())
        path = self._out / folder
        return written.revision == revision and all(
            _is_intact(path / name, file) for name, file in written.files.items()
        )

    def _write_files(self, folder: str, revision: str, files: Folder) -> None:
        path, before, written = self._out / folder, self._stamp.folders.get(folder, WrittenFolder()).files, {}
        for name, file in files.items():
            source = revision if file.source is None else fingerprint((self._look, file.source))
            if name in before and before[name].source == source and _is_intact(path / name, before[name]):
                written[name] = before[name]
            else:
                stat = write_file(path / name, self._files.content(file)).stat()
                written[name] = WrittenFile(source, stat.st_size, stat.st_mtime_ns)
        for name in before.keys() - files.keys():
            if name.endswith(".html") and Path(name).name == name:  # such as the page of a battle that is void
                (path / name).unlink(missing_ok=True)
        self._stamp.folders[folder] = WrittenFolder(revision, written)


def _is_intact(path: Path, file: WrittenFile) -> bool:
    try:
        stat = path.stat()
    except OSError:
        return False
    return (stat.st_size, stat.st_mtime_ns) == (file.size, file.modified)


def _why(error: Exception) -> str:
    if isinstance(error, UserError | OSError):
        return str(error)
    return f"Its pages met a fault in Fieldpost ({type(error).__name__})."  # its words may quote a sealed order
