"""Whether a page still shows all that its form depends on (C65). What others do elsewhere does not make it stale."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from digests.diagram import places_in
from digests.scenes import scene_of
from engine.core.actions import Action, AddPhotos, ChooseEmblem
from engine.core.ids import PersonId
from engine.core.orders.requests import Undo
from engine.core.orders.sealed import scripted_by, sealed_by
from engine.core.state import AnyCampaign, Army
from engine.rulesets import declaration_of, rules_of
from parser.english.blocks import innermost


def can_go_stale(action: Action) -> bool:
    """Words, pictures, questions and one's own account mean the same whatever has happened."""
    order = declaration_of(type(innermost(action)))
    is_timeless = order.question or order.block == "prose" or order.role == "anyone"
    return not (is_timeless or order.action in (AddPhotos, ChooseEmblem))


def is_stale(then: AnyCampaign | None, now: AnyCampaign, person: PersonId, text: str, actions: list[Action]) -> bool:
    """`then` is the state that the page showed, unless that has been voided or pruned."""
    if then is None or any(isinstance(action, Undo) for action in actions):
        return True
    numbers = [getattr(innermost(action), "battle", None) for action in actions]
    return [*_depended_on(then, person, text, numbers)] != [*_depended_on(now, person, text, numbers)]


def _depended_on(campaign: AnyCampaign, person: PersonId, text: str, battles: list[int | None]) -> Iterator[object]:
    step, army = rules_of(campaign).step(campaign), campaign.army_of(person)
    yield campaign.status, step and step.number, campaign.setup, scripted_by(campaign, person)
    yield [_battle(campaign, number) for number in battles if number]
    if army:
        yield from _position(campaign, army)
    if scene := scene_of(campaign, (), ""):
        for place in places_in(scene):
            own = [piece for piece in place.pieces if army and piece.army == army.name]
            named = (place.name, *(piece.name for piece in place.pieces))
            if any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE) for name in named):
                yield place
            elif own:
                yield place.name, own


def _position(campaign: AnyCampaign, army: Army) -> Iterator[object]:
    """Nothing sealed of a rival's is looked at, or a refusal would tell of it (C3)."""
    yield army.name, army.retired, rules_of(campaign).scores(campaign)[army.name].figures
    yield sealed_by(campaign, army.name)
    yield [_battle(campaign, battle.id) for battle in campaign.battles_of(army.name)]


def _battle(campaign: AnyCampaign, number: int) -> object:
    """A reminder that has gone out changes nothing."""
    battle = campaign.battles.get(number)
    return battle and (replace(battle, timers={}), battle.deadline), campaign.appeals.get(number)
