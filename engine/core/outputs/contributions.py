"""What is said of photos, write-ups and emblems (C53, C54)."""

from msgspec import UNSET, UnsetType

from engine.core.events import Photo
from engine.core.facts import Reason, Reply, Untold
from engine.core.ids import ArmyName


class PhotosAdded(Untold, frozen=True, tag="photos_added"):
    """With no battle, they belong to the story or announcement of the same entry."""

    army: ArmyName | None  # None for a referee
    photos: list[Photo]
    battle: int | UnsetType = UNSET


class WrittenUp(Untold, frozen=True, tag="written_up"):
    army: ArmyName | None
    battle: int
    text: str  # emptied in the journal if it is removed


class EmblemChosen(Untold, frozen=True, tag="emblem_chosen"):
    army: ArmyName
    picture: str


class Removal(Untold, frozen=True):
    """The gateway erases what it names, so neither an undo nor a rollback brings that back."""

    army: ArmyName | None  # whose it was


class PhotoRemoved(Removal, frozen=True, tag="photo_removed"):
    number: int


class WriteUpRemoved(Removal, frozen=True, tag="write_up_removed"):
    battle: int


class EmblemRemoved(Removal, frozen=True, tag="emblem_removed"): ...


class HowToSendEmblem(Reply, frozen=True, tag="how_to_send_emblem"): ...


class NoEmblem(Reason, frozen=True, tag="no_emblem"): ...


class NotYoursToRemove(Reason, frozen=True, tag="not_yours_to_remove"): ...


class RemovedForGood(Reason, frozen=True, tag="removed_for_good"): ...
