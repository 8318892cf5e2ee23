"""Dates as players give them, and midnights and deadlines in the campaign's own time zone (C9)."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from engine.core.events import Refusal
from engine.core.outputs.refusals import DateOutOfReach, NoSuchDate, WrongWeekday

ONE_DAY = timedelta(days=1)
_ONE_HOUR = timedelta(hours=1)


class Day(Struct, frozen=True, omit_defaults=True):
    """A weekday (Monday is 0), a day of a month with or without its year, or, with neither, tomorrow."""

    weekday: int | None = None
    day: int | None = None
    month: int | None = None
    year: int | None = None

    def next_from(self, today: date) -> date:
        if self.day is None or self.month is None:
            return today + ONE_DAY * (1 if self.weekday is None else (self.weekday - today.weekday() - 1) % 7 + 1)
        year = self.year or today.year + ((self.month, self.day) < (today.month, today.day))
        try:
            found = date(year, self.month, self.day)
        except ValueError:
            raise Refusal("C9", NoSuchDate()) from None
        if self.weekday not in (None, found.weekday()):
            raise Refusal("C9", WrongWeekday(day=found))
        if not today < found <= today + 366 * ONE_DAY:
            raise Refusal("C9", DateOutOfReach(day=found))
        return found


def start_of(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def next_midnight(moment: datetime, zone: ZoneInfo) -> datetime:
    return start_of(moment.astimezone(zone).date() + ONE_DAY, zone)


def local_span(start: datetime, end: datetime, zone: ZoneInfo) -> timedelta:
    """The time between two moments by the local clock, on which every day has 24 hours."""
    return max(_clock_face(end, zone) - _clock_face(start, zone), timedelta())


def local_after(moment: datetime, span: timedelta, zone: ZoneInfo) -> datetime:
    """So much later by the local clock. Of a time that the clock skips or shows twice, the later reading counts."""
    face = _clock_face(moment, zone) + span
    return max(face.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)) if span else moment


def deadline_after(moment: datetime, span: timedelta, zone: ZoneInfo) -> datetime:
    """The first full hour of the local clock by which the span has passed (C9). A wait of nothing ends at once."""
    return on_the_hour(local_after(moment, span, zone), zone) if span else moment


def on_the_hour(moment: datetime, zone: ZoneInfo) -> datetime:
    """Never earlier."""
    while past := _past_the_hour(moment, zone):  # twice, where the clocks change by half an hour
        moment += _ONE_HOUR - past
    return moment


def _clock_face(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone).replace(tzinfo=None)


def _past_the_hour(moment: datetime, zone: ZoneInfo) -> timedelta:
    face = _clock_face(moment, zone)
    return face - face.replace(minute=0, second=0, microsecond=0)
