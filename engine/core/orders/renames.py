"""Renaming armies and forces (C51)."""

from msgspec import structs

from engine.core.actions import RenameArmy, RenameForce
from engine.core.events import Refusal
from engine.core.names import find, match, read_pair
from engine.core.order_book import ALWAYS, Order
from engine.core.orders.armies import EVERYONE
from engine.core.orders.sealed import sealed_by
from engine.core.outputs.identity import ArmyRenamed, ForceRenamed, SameName
from engine.core.outputs.notices import News
from engine.core.renaming import renamed
from engine.core.state import NameChange
from engine.core.transition import AnyTransition


@Order(
    RenameArmy,
    "player",
    ALWAYS,
    title="rename army",
    usage="rename army to NAME",
    example="rename army to Rust Legion",
    help="Gives your army a new name. Its battles, orders and record go with it.",
    everyday=False,
    ending="new name",
)
def rename_army(transition: AnyTransition, action: RenameArmy) -> None:
    campaign, old = transition.campaign, transition.army.name
    others = [name for name in campaign.armies if name != old]
    new = transition.validate_new_name(action.name, [*others, *EVERYONE], "army")
    _change(transition, NameChange(transition.entry.number, "army", old, new))
    army = transition.army.name
    transition.emit(ArmyRenamed(army=army, old=old, new=new))
    given, fitting = (transition.rules.first_force_name(name) for name in (old, new))
    if given in own_forces(transition) and fitting and not match(fitting, _taken_force_names(transition, given)):
        _rename_force(transition, given, fitting)
    opponents = (campaign.armies[battle.opponent_of(army)].player for battle in campaign.battles_of(army))
    transition.notify(dict.fromkeys(opponents), News())


@Order(
    RenameForce,
    "player",
    ALWAYS,
    title="rename force",
    usage="rename force FORCE to NAME",
    example="rename force First Spear to Old Guard",
    help="Gives one of your forces or fleets a new name. It costs nothing.",
    everyday=False,
    ending="new name",
)
def rename_force(transition: AnyTransition, action: RenameForce) -> None:
    own = own_forces(transition)
    old, typed = read_pair(action.force, "to", action.name, lambda old, new: (find(old, own, "force", "C51"), new))
    _rename_force(transition, old, transition.validate_new_name(typed, _taken_force_names(transition, old), "force"))


def own_forces(transition: AnyTransition) -> list[str]:
    return [name for name, army in transition.rules.forces(transition.campaign).items() if army == transition.army.name]


def _taken_force_names(transition: AnyTransition, besides: str) -> list[str]:
    """With those that the army's sealed orders will give, of which a referee must learn nothing (C3)."""
    sealed = [] if transition.by_proxy else sealed_by(transition.campaign, transition.army.name)
    planned = [one.action["name"] for one in sealed if "name" in one.action]
    return [name for name in (*transition.rules.forces(transition.campaign), *planned) if name != besides]


def _rename_force(transition: AnyTransition, old: str, new: str) -> None:
    _change(transition, NameChange(transition.entry.number, "force", old, new, transition.army.name))
    transition.emit(ForceRenamed(army=transition.army.name, old=old, new=new))


def _change(transition: AnyTransition, change: NameChange) -> None:
    if change.old == change.new:
        raise Refusal("C51", SameName(name=change.new))
    campaign, player = transition.campaign, transition.army.player
    for field, value in structs.asdict(renamed(campaign, [change])).items():
        setattr(campaign, field, value)
    campaign.renames.append(change)
    transition.acting_for = campaign.army_of(player)
