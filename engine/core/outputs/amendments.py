"""What is said when a referee changes the setup, or scripts an order for later (C42, C43)."""

from datetime import datetime

from engine.core.events import Refusal
from engine.core.facts import NoticeFacts, Reason, RefereeAct, Reply
from engine.core.state import Scripted


class SettingChanged(RefereeAct, frozen=True, tag="setting_changed"):
    setting: str
    before: str | None  # None where it is off
    after: str | None


class EndChanged(RefereeAct, frozen=True, tag="end_changed"):
    ends: datetime | None


class ListChanged(RefereeAct, frozen=True, tag="list_changed"):
    """Named things of the campaign file, such as its missions."""

    what: str
    added: list[str]
    removed: list[str]
    changed: list[str]


class BadSetting(Reason, frozen=True, tag="bad_setting"):
    setting: str
    problem: str


class BadValue(Reason, frozen=True, tag="bad_value"):
    setting: str
    typed: str
    least: int | None
    most: int | None
    words: list[str]  # that it takes, beside any number


class SettingUnchanged(Reason, frozen=True, tag="setting_unchanged"):
    setting: str
    value: str | None


class CannotScript(Reason, frozen=True, tag="cannot_script"): ...


class TooManyScripted(Reason, frozen=True, tag="too_many_scripted"):
    most: int


class ScriptedReply(Reply, frozen=True, tag="scripted"):
    scripted: Scripted
    refusal: Refusal | None  # that it would meet today


class ScriptedNotice(NoticeFacts, frozen=True, tag="scripted"):
    text: str
    refusal: Refusal | None
