"""Carrying words between a member and the referees, and an answer back to whoever wrote. No address is given away."""

from engine import steps
from engine.core.actions import Say
from engine.core.events import Refusal
from engine.core.ids import PersonId
from engine.core.names import find, fold, match
from engine.core.orders.armies import EVERYONE
from engine.core.orders.messages import REFEREES, SENDER, text_of
from engine.core.state import AnyCampaign
from gateway.messages import Message, ReplyContext, private
from gateway.orders import refusals, replies, third_parties
from gateway.orders.request import Request, Result
from gateway.storage import passed_words, rate_limits
from gateway.storage.rate_limits import DAY


def say(request: Request, action: Say) -> Result:
    """Between armies it is the engine's. An army that is really named Referee keeps its name."""
    campaign, person = request.campaign, request.requester.person
    is_to_army = match(action.army, campaign.armies) is not None or not _names_person(request, action.army)
    if is_to_army and (campaign.army_of(person) is not None or person not in campaign.setup.referees):
        return Result(entry=steps.apply(campaign, request.actor, action, request.inputs, request.typed))
    if not is_to_army:
        return Result([say_to_person(request, action)])
    is_to_all = fold(action.army) in EVERYONE
    armies = (
        campaign.active_armies if is_to_all else [campaign.armies[find(action.army, campaign.armies, "army", "C2")]]
    )
    return Result([pass_on(request, [army.player for army in armies], text_of(action))])


def _names_person(request: Request, listener: str) -> bool:
    return fold(listener).removeprefix("the ") in (*REFEREES, *[SENDER] * (request.context.passed is not None))


def say_to_person(request: Request, action: Say) -> replies.PassedOn:
    writer = _writer_answered(request) if fold(action.army).endswith(SENDER) else None
    return pass_on(request, [writer] if writer else referees_of(request), text_of(action))


def _writer_answered(request: Request) -> PersonId | None:
    passed = request.context.passed
    return passed_words.writer_of(request.transaction.connection, passed) if passed else None


def referees_of(request: Request) -> list[PersonId]:
    return [person for person in request.campaign.setup.referees if person != request.requester.person]


def pass_on(request: Request, readers: list[PersonId], text: str) -> replies.PassedOn:
    transaction, id = request.transaction, request.opened.row.id
    _check(request, readers)
    if not request.is_dry_run:
        if not {request.requester.person, *readers} <= set(request.campaign.people):
            third_parties.count_mail(request)
        _count(request)
        passed = passed_words.note_writer(transaction.connection, id, request.requester.person, transaction.now)
        facts = private(writer=request.requester.person, text=text, is_answer=request.context.passed is not None)
        context = ReplyContext(id, request.actor.answering, passed=passed)
        for reader in readers:
            transaction.send(reader, Message("passed", [facts], request.campaign, context))
    return replies.PassedOn(readers)


def keep_for_referees(request: Request, text: str) -> None:
    """For their next daily mail."""
    _check(request, referees_of(request))
    _count(request)
    transaction = request.transaction
    passed_words.keep(transaction.connection, request.opened.row.id, request.requester.person, text, transaction.now)


def is_member(request: Request) -> bool:
    return belongs_to(request.campaign, request.requester.person, follows=request.actor.follows)


def belongs_to(campaign: AnyCampaign, person: PersonId, *, follows: bool) -> bool:
    return person in (*campaign.people, *campaign.invited) or campaign.army_of(person) is not None or follows


def _check(request: Request, readers: list[PersonId]) -> None:
    if not is_member(request) and request.context.passed is None:
        raise Refusal("C41", refusals.NotAMember())
    if not readers:
        raise Refusal("C41", refusals.NobodyToTell())


def _count(request: Request) -> None:
    """The cap ends a loop between two responders."""
    transaction = request.transaction
    most = transaction.app.settings.limits.passed_messages_per_day
    if not rate_limits.take(transaction.connection, f"passed {request.requester.person}", most, DAY, transaction.at):
        raise Refusal("C41", refusals.TooManyMessages(most))
