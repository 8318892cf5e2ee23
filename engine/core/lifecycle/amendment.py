"""Changing a campaign's setup, by its file or by `set` (C1, C42)."""

from collections.abc import Iterator, Mapping
from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from engine.core.days import ONE_DAY, start_of
from engine.core.lifecycle.creation import take_effect
from engine.core.lifecycle.room import warn_of_invitations
from engine.core.missions import missions_of
from engine.core.outputs.amendments import EndChanged, ListChanged, SettingChanged
from engine.core.outputs.events import RefereesChanged, Updated
from engine.core.outputs.notices import News, StoodDownNotice
from engine.core.setup import Setup, SetupError
from engine.core.transition import AnyTransition

_KEYS_OF_PLAY = {"settings", "missions", "timezone"}  # as is each key that a rule set adds


def update(transition: AnyTransition, setup: Setup) -> None:
    before = transition.setup
    if transition.campaign.status == "ended":
        raise SetupError(
            "slug", "this campaign has ended. Give the file a new slug, and create a new campaign from it."
        )
    if setup.rules != before.rules:
        raise SetupError("rules", f'this campaign has rules = "{before.rules}". Create a new campaign for other rules.')
    changed = [key for key in before.__struct_fields__ if getattr(setup, key) != getattr(before, key)]
    transition.refereeing = True
    transition.emit(Updated(keys=changed))
    changes_play = any(key in _KEYS_OF_PLAY or key not in Setup.__struct_fields__ for key in changed)
    transition.entry.is_drastic = changes_play and transition.campaign.status != "muster"
    if set(setup.referees) != set(before.referees):
        transition.emit(RefereesChanged(count=len(set(setup.referees))))
        transition.notify([one for one in before.referees if one not in setup.referees], StoodDownNotice())
    amend(transition, setup)
    if changed:
        warn_of_invitations(transition)


def amend(transition: AnyTransition, setup: Setup) -> None:
    """Publish each difference, and tell the players. Raises SetupError."""
    campaign, before, published = transition.campaign, transition.setup, len(transition.entry.events)
    if setup.ends != before.ends and setup.ends and setup.ends <= transition.now:
        raise SetupError("ends", 'that time has passed. Give a later one, or send the order "end campaign".')
    if "midnight" in campaign.timers and setup.timezone != before.timezone:
        _move_midnight(transition, setup)
    campaign.setup = setup
    old, new = settings_of(before), settings_of(setup)
    for key in old | new:
        if old.get(key) != new.get(key):
            transition.emit(SettingChanged(key, spell(old.get(key)), spell(new.get(key))))
    if setup.ends != before.ends and not campaign.is_closing:
        transition.emit(EndChanged(setup.ends))
    publish_differences(transition, "missions", *({m.name: m for m in missions_of(one)} for one in (before, setup)))
    transition.rules.amended(transition, before)
    take_effect(transition, before)
    if len(transition.entry.events) > published and campaign.status != "muster":
        transition.notify([army.player for army in campaign.active_armies], News())


def _move_midnight(transition: AnyTransition, setup: Setup) -> None:
    """The same date begins next, so that none pays its income twice (N1)."""
    midnight = start_of(transition.today + ONE_DAY, ZoneInfo(setup.timezone))
    transition.campaign.timers["midnight"] = max(midnight, transition.now)


def publish_differences(
    transition: AnyTransition, what: str, before: Mapping[str, object], after: Mapping[str, object]
) -> None:
    added, removed = [name for name in after if name not in before], [name for name in before if name not in after]
    changed = [name for name in after if name in before and before[name] != after[name]]
    if added or removed or changed:
        transition.emit(ListChanged(what, added, removed, changed))


def settings_of(setup: Setup) -> dict[str, Any]:
    """Each setting by its dotted key, such as `costs.move`, with those at the top of the file that bear on play."""
    return {
        **dict(_leaves(msgspec.to_builtins(setup.settings))),
        "open": setup.open,
        "show_names": setup.show_names,
        "timezone": setup.timezone,
    }


def _leaves(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def spell(value: object) -> str | None:
    """As a campaign file has it."""
    return None if value is None else str(value).lower() if isinstance(value, bool) else str(value)
