"""Which battle an order means, and whether its sender may speak of it."""

from collections.abc import Callable

from engine.core.events import About, Refusal
from engine.core.play import AnyPlay
from engine.core.state import AnyCampaign, Battle, Claim


def choose_battle(play: AnyPlay, number: int | None, *preferences: Callable[[Battle], bool]) -> Battle:
    """The battle named, or answered, or else the only one that meets the first preference that any meets."""
    battles = play.campaign.battles
    answering = play.actor.answering
    if number is None:
        number = answering.battle
    if number is not None:
        if number not in battles:
            raise Refusal(
                "C10", "battle_over" if 0 < number <= play.campaign.last_battle else "no_such_battle", id=number
            )
        return battles[number]
    # A held order cannot have meant a battle that opened while it was held (C9).
    known = [battle for battle in battles.values() if answering.seen is None or battle.entry <= answering.seen]
    for preferred in preferences:
        fitting = [battle for battle in known if preferred(battle)]
        if len(fitting) > 1:
            raise Refusal("C10", "which_battle", battles=fitting)
        if fitting:
            return fitting[0]
    raise Refusal("C10", "no_battle")


def own_battle(play: AnyPlay, number: int | None, preferred: Callable[[Battle], bool] = lambda _: True) -> Battle:
    army = play.army.name
    battle = choose_battle(play, number, lambda b: army in b.sides and preferred(b), lambda b: army in b.sides)
    if army not in battle.sides:
        raise Refusal("C10", "not_your_battle", battle=battle)
    if play.by_proxy and plays_in(play.campaign, battle, play.actor.person):
        raise Refusal("C4", "proxy_in_own_battle", battle=battle)
    return battle


def battle_to_rule_on(play: AnyPlay, number: int | None) -> Battle:
    battle = choose_battle(play, number, lambda b: b.with_referees, lambda b: bool(b.claims), lambda _: True)
    check_impartial(play, battle)
    return battle


def check_impartial(play: AnyPlay, battle: Battle) -> None:
    if play.actor.person not in judges(play.campaign, battle):
        raise Refusal("C4", "own_battle", battle=battle)
    if plays_in(play.campaign, battle, play.actor.person):
        play.emit("sole_referee", battle=battle.id)


def plays_in(campaign: AnyCampaign, battle: Battle, person: str) -> bool:
    return any(campaign.armies[army].player == person for army in battle.sides)


def judges(campaign: AnyCampaign, battle: Battle) -> list[str]:
    """The referees who may rule on a battle: those not in it, if there are any (C4)."""
    referees = list(campaign.setup.referees)
    return [referee for referee in referees if not plays_in(campaign, battle, referee)] or referees


def check_seen(play: AnyPlay, battle: Battle, claims: list[Claim]) -> None:
    """An approval is of the report that it answers (C14)."""
    answering = play.actor.answering
    if answering.seen is None or answering.battle not in (None, battle.id):
        return
    if play.campaign.is_void(answering.seen) or any(claim.entry > answering.seen for claim in claims):
        raise Refusal("C14", "report_changed", about=About(battle.id, play.entry.number - 1), battle=battle)
