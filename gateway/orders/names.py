"""People's own names: choosing one, and using one in place of an army's (C50)."""

from engine.core.actions import Action
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import fold, validate_new_name
from engine.core.orders.accounts import CallMe
from engine.core.outputs.refusals import UnknownName
from engine.core.renaming import renamed
from engine.core.state import NameChange
from gateway.identity import Identity
from gateway.orders import refusals, replies
from gateway.orders.request import Request, Result
from gateway.orders.transaction import GameTransaction
from gateway.storage import forum_members, people


def call_me(request: Request, action: CallMe) -> Result:
    transaction = request.transaction
    name = validate_new_name(action.name, [], "player", transaction.app.settings.limits.name_length)
    if "@" in name:
        raise Refusal("C50", refusals.NotAName())
    if not request.is_dry_run:
        people.set_name(transaction.connection, request.requester.person, name, is_chosen=True)
    return Result([replies.NameSet(name)])


def learn_from_forum(transaction: GameTransaction, identity: Identity, name: str) -> None:
    """Someone who also writes mail keeps the name on that, or it would change with each message."""
    connection, name = transaction.connection, name[: transaction.app.settings.limits.name_length]
    person = people.look_up(connection, identity).person
    if not name or name == person.name or person.chose_name:
        return
    if not (person.name and any(one.is_mail for one in people.identities_of(connection, person.id))):
        people.set_name(connection, person.id, name, is_chosen=False)


def with_army_for_person(request: Request, action: Action, refusal: Refusal) -> Action | None:
    """The order again, if it was refused for an army's name that is one player's own."""
    unknown = refusal.cause
    if not (isinstance(unknown, UnknownName) and unknown.what == "army"):
        return None
    armies = armies_of_person(request, unknown.typed)
    if len(armies) != 1:
        return None
    mended = renamed(action, [NameChange(0, "army", unknown.typed, armies[0])])
    return None if mended == action else mended


def armies_of_person(request: Request, typed: str) -> list[ArmyName]:
    """By a whole name or a first name. Only a referee may learn whose an address is (C3)."""
    connection, campaign = request.transaction.connection, request.campaign
    if typed.startswith("@"):
        players = {people.person_at(connection, str(one)) for one in forum_members.named(connection, typed[1:])}
        return [army.name for army in campaign.armies.values() if army.player in players]
    if "@" in typed or ":" in typed:
        is_referee = request.requester.person in campaign.setup.referees
        army = campaign.army_of(people.person_at(connection, typed.lower())) if is_referee else None
        return [army.name] if army else []
    names = {army.name: fold(people.name_of(connection, army.player)) for army in campaign.armies.values()}
    whole = [army for army, name in names.items() if name and name == fold(typed)]
    return whole or [army for army, name in names.items() if name and name.split()[0] == fold(typed)]
