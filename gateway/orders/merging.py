"""Making one person of two, with all their identities, armies, duties and choices (C61)."""

from sqlalchemy import Connection

from engine import steps
from engine.core.events import Refusal
from engine.core.ids import PersonId
from engine.core.people import have_two_armies, with_person_replaced
from engine.core.state import AnyCampaign
from engine.rulesets import rules_of
from gateway.identity import Identity
from gateway.orders import refusals
from gateway.orders.request import Request
from gateway.storage import holds, members, people


def merge(request: Request, one: PersonId, other: PersonId) -> PersonId:
    """Gives the id that they go on under."""
    transaction, connection = request.transaction, request.transaction.connection
    kept, dropped = sorted((one, other), key=lambda person: _claim_to_stay(connection, person), reverse=True)
    theirs = members.of_person(connection, dropped)
    live = {member.campaign for member in theirs if member.status != "ended" and member.role in members.MIRRORED}
    campaigns = [transaction.open_campaign(id) for id in sorted(live)]
    for opened in campaigns:
        rules_of(opened.campaign).check_whole(request.drafts.state_of(opened))
        if have_two_armies(opened.campaign, kept, dropped):
            raise Refusal("C61", refusals.TwoArmies(opened.row.name))
    for opened in campaigns:
        opened.record(steps.replace_person(opened.campaign, dropped, kept, opened.inputs()))
    members.move_choices(connection, dropped, kept)
    for hold in holds.find(connection):
        if dropped in (hold.person, getattr(hold.content, "owner", None)):
            holds.remove(connection, hold.id)
    people.absorb(connection, kept, dropped)
    return kept


def with_todays_people(connection: Connection, earlier: AnyCampaign) -> AnyCampaign:
    """A state from before a link still has the id that was dropped."""
    for old in dict.fromkeys([*earlier.people, *earlier.invited]):
        new = people.contacts_of(connection, old)[0].person.id
        if new != old and not have_two_armies(earlier, old, new):
            earlier = with_person_replaced(earlier, old, new)
    return earlier


def _claim_to_stay(connection: Connection, person: PersonId) -> tuple[bool, bool]:
    """Honours are kept under an id, and so are the keys in earlier mail."""
    has_played = any(member.role in ("player", "referee") for member in members.of_person(connection, person))
    return has_played, Identity.parse(person).is_mail
