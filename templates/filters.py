"""The filters that templates may use."""

from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context

from templates.escaping import one_line

_LONGEST_ECHO = 300
_LONGEST_UNBROKEN = 16


def order(text: str) -> str:
    """An order, as an example or an echo, between the marks that keep it from ever being run."""
    line = one_line(text)
    return quoted(line if len(line) <= _LONGEST_ECHO else f"{line[:_LONGEST_ECHO]}…")


def quoted(text: str) -> str:
    """Several lines of an example, or of someone else's words, each between the marks."""
    return "\n".join(f"«{line}»" if line else "" for line in map(one_line, text.splitlines()))


def _local(context: Context, moment: datetime | str) -> datetime:
    aware = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return aware.astimezone(context.get("zone") or UTC)


@pass_context
def day(context: Context, moment: date | str) -> str:
    if isinstance(moment, str) and "T" not in moment:  # a stored date, which is of no time zone
        moment = date.fromisoformat(moment)
    local = _local(context, moment) if isinstance(moment, datetime | str) else moment
    return f"{local:%a} {local.day} {local:%b %Y}"


@pass_context
def when(context: Context, moment: datetime | str) -> str:
    return f"{day(context, moment)}, {_local(context, moment):%H:%M %Z}"


def number(value: int) -> str:
    return f"{value:,}"


def count(value: int, one: str, many: str | None = None) -> str:
    return f"{value:,} {one if abs(value) == 1 else many or one + 's'}"


def listed(items: Iterable[object], last: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def ordinal(value: int) -> str:
    suffix = "th" if value % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return f"{value}{suffix}"


def has_long_word(name: str) -> bool:
    """Whether a table on a phone must break it within a word."""
    return any(len(word) > _LONGEST_UNBROKEN for word in name.split())


def without_dice(events: Iterable[Any]) -> list[Any]:
    """Less the rolls that belong in the small print. A unit's tenacity is news in itself."""
    return [event for event in events if event.kind != "roll" or event.facts["purpose"] == "tenacity"]


@pass_context
def you(context: Context, army: str, word: str = "You") -> str:
    """The word if the army is the reader's own, and else its name. What is public has no reader."""
    me = context.get("me")
    return word if me and me.name == army and not context.get("in_public") else army


@pass_context
def commander(context: Context, army: str) -> str:
    """As in "Ann (Rust Host)". Only for those who may see the player's address: opponents and referees (C3)."""
    first_name_of = context.get("first_name_of")
    name = first_name_of and first_name_of(context["campaign"].armies[army].player)
    return f"{name} ({army})" if name else army


@pass_context
def contact(context: Context, identities: str) -> str:
    """An address as it is, and a forum's member by name. It takes several, parted by commas."""
    contact_of = context.get("contact_of", str)
    return ", ".join(map(contact_of, str(identities).split(", ")))


def is_mail(identity: str) -> bool:
    return ":" not in identity and not identity.startswith("@")


def example(option: Any, **chosen: Any) -> str:
    """An option as a whole order. A blank that only its sender can fill stays in capitals."""
    known = {blank.field: blank.example for blank in option.blanks if blank.values or blank.least is not None}
    return str(option.fill(**known | chosen))


def variants(option: Any) -> list[tuple[Any, str]]:
    """Each value of an option's first list of values, with the whole order that chooses it."""
    blank = next((blank for blank in option.blanks if blank.values), None)
    return [(value, example(option, **{blank.field: value})) for value in blank.values] if blank else []


def button(label: str, typed: str) -> str:
    """A line of `offers.txt`. No name can hold the tab that parts the two."""
    return f"{one_line(label)}\t{one_line(typed)}"


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(order, quoted, one_line, day, when, number, count, listed, ordinal, has_long_word),
        *(without_dice, you, commander, contact, is_mail, example, variants, button),
    )
}
