"""What the engine has to say, before it is put into words. The classes themselves are in each package's `outputs`."""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal, TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import asdict

T = TypeVar("T")

DigestSection = Literal["writing", "act", "milestone", "manoeuvre", "untold"]


class Facts(Struct, frozen=True, tag_field="kind"):
    """Each subclass gives its tag, which names its template or block. Its fields are that template's variables.

    Tags and fields are stored, and clubs' templates use them, so neither may be renamed. A field that is UNSET is left
    out of both. A field named `details` is a mapping of further variables, such as those that a rule set adds.
    """

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def facts(self) -> dict[str, Any]:
        facts = {name: value for name, value in asdict(self).items() if value is not UNSET}
        facts.update(facts.pop("details", ()))
        return facts


class Reply(Facts, frozen=True):
    """What the sender of an order alone is told: a block of `answers.txt`. It is never stored."""

    private: ClassVar[bool] = True


class Reason(Facts, frozen=True):
    """Why an order was not carried out: a block of `refusals.txt`."""


class NoticeFacts(Facts, frozen=True):
    """What one person is told unasked: a template in `mail/`."""

    begins_wait: ClassVar[bool] = False
    """A deadline runs against its reader, and so not until they have it (C29). A `reminder` begins nothing."""


class Draw(Facts, frozen=True):
    """What a roll or a random pick is for: a block of `draws.txt`. It is stored within its roll."""


class EventFacts(Facts, frozen=True):
    """What happened, in public: a block of `events.txt`. It is stored, and holds no address and nothing sealed (C3).

    An event extends one of the five classes below, which says where a digest shows it.
    """

    section: ClassVar[DigestSection]
    begins_stage: ClassVar[bool] = False  # of the whole campaign, so that nothing before it can be undone (C35)
    is_news: ClassVar[bool] = False  # a forum's thread hears of it at once, and need not wait for the digest

    @property
    def is_routine(self) -> bool:
        """Whether it comes every day, whatever anyone does, and so is no news."""
        return False

    @property
    def army_concerned(self) -> str | None:
        return getattr(self, "army", None)


class Writing(EventFacts, frozen=True):
    """Someone's own words, which a digest prints whole."""

    section = "writing"


class RefereeAct(EventFacts, frozen=True):
    """Listed among the referees' acts (C4). So is any other event but a writing, when a referee caused it."""

    section = "act"
    is_news = True


class Milestone(EventFacts, frozen=True):
    section = "milestone"
    is_news = True


class Manoeuvre(EventFacts, frozen=True):
    """Listed under its army."""

    section = "manoeuvre"


class Untold(EventFacts, frozen=True):
    """Told better by another part of the digest, or too small to tell."""

    section = "untold"


def subclasses_of(base: type[T]) -> Iterator[type[T]]:
    """At any depth, among the modules that are loaded."""
    for subclass in base.__subclasses__():
        yield subclass
        yield from subclasses_of(subclass)
