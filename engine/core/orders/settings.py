"""Changing one setting, or the end, without the campaign's file (C42)."""

import re
from functools import cache, reduce
from typing import Any

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from engine.core.actions import SetEnd, SetSetting
from engine.core.days import ONE_DAY, start_of
from engine.core.events import Refusal
from engine.core.lifecycle.amendment import amend, settings_of, spell
from engine.core.names import fold, match, nearest
from engine.core.order_book import BEFORE_CLOSING, UNTIL_ENDED, Order
from engine.core.outputs.amendments import BadSetting, BadValue, SettingUnchanged
from engine.core.outputs.refusals import UnknownName, WrongPhase
from engine.core.setup import Setup, SetupError
from engine.core.state import AnyCampaign
from engine.core.transition import AnyTransition

_YES, _NO, _NONE = ("true", "on", "yes"), ("false", "off", "no"), ("off", "none", "nothing", "unlimited")
_WHOLE_NUMBER = re.compile(r"(-?\d{1,3}(?:,\d{3}){1,2}|-?\d{1,9})(?: ?(?:%|days?|points?|pts|ap|vp|turns?|rounds?))?")


def settable(setup: Setup) -> dict[str, Any]:
    return {key: value for key, value in settings_of(setup).items() if key != "timezone"}


def _key_of(setup: Setup, typed: str) -> str | None:
    """Spaces may stand for a key's dots and underscores."""

    def words(key: str) -> list[str]:
        return re.split(r"[ ._]+", re.sub(r"^(?:the |settings\.)", "", fold(key)))

    return next((key for key in settable(setup) if words(key) == words(typed)), None)


def _names_a_setting(campaign: AnyCampaign, action: SetSetting) -> bool:
    return _key_of(campaign.setup, action.setting) is not None


@Order(
    SetSetting,
    "referee",
    UNTIL_ENDED,
    title="set",
    usage="set SETTING to VALUE",
    example="set answer_days to 5",
    help="Changes one setting of the rulebook from now on. Deadlines that are running stay as they are.",
    telltale=r"set \w+[_.][\w.]+",
    names_something=_names_a_setting,
)
def set_setting(transition: AnyTransition, action: SetSetting) -> None:
    setup = transition.setup
    if (key := _key_of(setup, action.setting)) is None:
        keys = list(settable(setup))
        raise Refusal("C42", UnknownName("setting", action.setting, nearest(action.setting, keys), keys))
    changed = with_setting(setup, key, action.value)
    if changed == setup:
        raise Refusal("C42", SettingUnchanged(key, spell(settable(setup)[key])))
    _amend(transition, changed)


def with_setting(setup: Setup, key: str, typed: str) -> Setup:
    if key in ("open", "show_names"):
        return replace(setup, **{key: _read_value(key, typed, inspect.BoolType())})
    *tables, last = key.split(".", 1)
    settings = msgspec.to_builtins(setup.settings)
    kind = reduce(_type_within, (*tables, last), _type_of(type(setup.settings)))
    (settings[tables[0]] if tables else settings)[last] = _read_value(key, typed, kind)
    return replace(setup, settings=msgspec.convert(settings, type(setup.settings)))


_type_of = cache(inspect.type_info)


def _type_within(table: inspect.Type, key: str) -> inspect.Type:
    if isinstance(table, inspect.DictType):
        return table.value_type
    assert isinstance(table, inspect.StructType)
    return next(field.type for field in table.fields if field.encode_name == key)


def _read_value(key: str, typed: str, kind: inspect.Type) -> Any:
    words: dict[str, object] = {}
    least = most = None
    for option in kind.types if isinstance(kind, inspect.UnionType) else (kind,):
        match option:
            case inspect.StrType():
                return typed.strip('"')
            case inspect.IntType():
                least, most = option.ge or 0, option.le
            case inspect.BoolType():
                words |= dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
            case inspect.NoneType():
                words = dict.fromkeys(_NONE) | words
            case inspect.LiteralType():
                words |= {str(value): value for value in option.values}
    if word := match(typed, words):
        return words[word]
    if least is not None and (found := _WHOLE_NUMBER.fullmatch(fold(typed))):
        number = int(found[1].replace(",", ""))
        if least <= number <= (number if most is None else most):
            return number
    first_words = {value: word for word, value in reversed(words.items())}
    raise Refusal("C42", BadValue(key, typed, least, most, [word for word in words if word in first_words.values()]))


@Order(
    SetEnd,
    "referee",
    BEFORE_CLOSING,
    title="set ends",
    usage="set ends to DATE",
    example="set ends to 28 March",
    help="Makes that the campaign's last day.",
)
def set_end(transition: AnyTransition, action: SetEnd) -> None:
    campaign = transition.campaign
    if campaign.is_closing:
        raise Refusal("C8", WrongPhase(phases=("muster", "running")))
    ends = start_of(action.last_day.next_from(transition.today) + ONE_DAY, campaign.zone)
    if campaign.setup.starts and campaign.status == "muster" and ends <= campaign.setup.starts:
        raise Refusal("C42", BadSetting("ends", "it is not after starts. Give a later date."))
    # A pause may have moved the end away from the setup's, and this is the way to move it back.
    campaign.setup = replace(campaign.setup, ends=campaign.timers.get("end"))
    _amend(transition, replace(campaign.setup, ends=ends))


def _amend(transition: AnyTransition, setup: Setup) -> None:
    for path, problem, _ in transition.rules.mistakes_in(setup):
        raise Refusal("C42", BadSetting(".".join(map(str, path)).removeprefix("settings."), problem))
    try:
        amend(transition, setup)
    except SetupError as error:
        raise Refusal("C42", BadSetting(error.key.removeprefix("settings."), " ".join(error.problems))) from None


ORDERS = (set_setting, set_end)
