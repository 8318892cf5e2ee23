"""Running a post that is for us, and answering it: in the thread as far as anyone may read it, and else in private."""

import dataclasses

from msgspec.structs import replace

from engine import steps
from engine.core.actions import Accept, Approve, Cancel, Decline, DisputeReport
from engine.rulesets import declaration_of
from gateway.channels.forum.intake.addressing import is_advice, opens_with_our_name
from gateway.channels.forum.intake.contexts import awaited_answer, campaign_meant, context_of, last_entry_seen
from gateway.channels.forum.intake.incoming import IncomingPost
from gateway.channels.forum.names import thread_channel
from gateway.messages import Message, ReplyContext, Thread, private
from gateway.orders.conversation import Response, respond
from gateway.orders.interpretation import Interpretation, interpret
from gateway.orders.names import learn_from_forum
from gateway.orders.public_answers import public_answer
from gateway.orders.request import Request, Requester
from gateway.orders.transaction import GameTransaction
from gateway.storage import members, rate_limits
from gateway.storage.inbox import Verdict
from gateway.storage.rate_limits import HOUR

CHAT = Verdict("chat")


def answer(transaction: GameTransaction, incoming: IncomingPost) -> Verdict:
    requester = requester_of(transaction, incoming)
    if not (incoming.is_addressed or _has_order(transaction, incoming, requester)):
        return CHAT
    learn_from_forum(transaction, requester.identity, incoming.stored.author.name)
    meant = _as_an_answer(incoming, interpret(transaction, requester, incoming.script))
    if incoming.stored.thread:
        meant = _without_talk(meant)
        if not _asks_something(incoming, meant):
            return CHAT
    if verdict := _over_limit(transaction, incoming, meant):
        return verdict
    meant = _as_things_stood(transaction, incoming, meant)
    response = respond(meant)
    _send(meant.request, response)
    return Verdict(response.summary)


def requester_of(transaction: GameTransaction, incoming: IncomingPost) -> Requester:
    """The forum has proved who they are. A bare yes counts only in a post that is addressed to us."""
    stored, person = incoming.stored, incoming.sender.person.id
    if incoming.is_addressed:
        context = context_of(transaction, stored, person, incoming.quotations)
    else:
        context = ReplyContext(campaign_meant(transaction.connection, stored, person), is_answer=True)
    shared = thread_channel(stored.channel, stored.thread) if stored.thread else None
    thread = Thread(stored.author.name, (stored.post.url,), shared_channel=shared)
    return Requester(stored.identity, person, "sender", context, thread)


def _has_order(transaction: GameTransaction, incoming: IncomingPost, requester: Requester) -> bool:
    """An onlooker's "I won" is about a game of their own, and a player's "Close game" is no referee's order."""
    request = Request(transaction, requester, requester.context)
    campaign, person = request.campaign_if_any, requester.person
    statements = incoming.script.statements
    actions = [statement.action for statement in statements if statement.action and not is_advice(statement)]
    has_block = any(statement.action and statement.block for statement in statements)
    own = {one.campaign for one in members.of_person(transaction.connection, person) if one.role in members.MIRRORED}
    if not (has_block or requester.context.campaign in own):  # nobody talks in blocks
        actions = [action for action in actions if declaration_of(type(action)).role in ("anyone", "reader")]
    return any(campaign is None or not steps.is_chat(campaign, person, action) for action in actions)


def _as_an_answer(incoming: IncomingPost, meant: Interpretation) -> Interpretation:
    """A post seldom quotes the notice that asked. If it says nothing else, it may answer what waits for its author."""
    request, context = meant.request, meant.request.context
    is_understood = meant.understanding.choice is not None or (
        meant.script.statements and not meant.understanding.is_doubtful
    )
    if is_understood or not incoming.is_addressed or context.hold or context.passed or context.about.seen:
        return meant
    opened = request.opened_if_any
    topic = opened and awaited_answer(opened.campaign, request.requester.person)
    if not (opened and topic) or context.about.battle not in (None, topic.battle):
        return meant
    requester = dataclasses.replace(request.requester, context=ReplyContext(opened.row.id, topic))
    again = interpret(request.transaction, requester, incoming.script)
    return again if _agrees_or_objects(again) else meant


def _agrees_or_objects(meant: Interpretation) -> bool:
    return any(isinstance(one.action, Approve | DisputeReport | Accept | Decline) for one in meant.script.statements)


def _without_talk(meant: Interpretation) -> Interpretation:
    """Other members can read the thread for themselves. Only a referee, who may go by mail, has words passed on."""
    words = meant.understanding.words
    if words is None or words.audience == "referee":
        return meant
    return dataclasses.replace(meant, understanding=dataclasses.replace(meant.understanding, words=None))


def _asks_something(incoming: IncomingPost, meant: Interpretation) -> bool:
    """ "What a lovely map" is no request for one."""
    understanding, actions = meant.understanding, [statement.action for statement in meant.script.statements]
    if actions and all(one and declaration_of(type(one)).question for one in actions) and not incoming.script.orders:
        return any("?" in line.text for line in incoming.script.source.lines) or opens_with_our_name(incoming.stored)
    if actions or understanding.choice is not None or understanding.is_retracted:
        return True
    is_hedged = any(line.why in ("question", "condition", "roundabout") for line in incoming.script.ignored_lines)
    if not incoming.is_addressed or understanding.is_courtesy:
        return False
    return understanding.asks_to_join or is_hedged or opens_with_our_name(incoming.stored)


def _over_limit(transaction: GameTransaction, incoming: IncomingPost, meant: Interpretation) -> Verdict | None:
    """A player's orders only wait. What asks for nothing, or is a stranger's, is left, which also ends a loop."""
    limits, requester, connection = transaction.app.settings.limits, meant.request.requester, transaction.connection
    has_orders = bool(meant.script.statements) or meant.understanding.choice is not None
    if not (has_orders and members.takes_part(connection, requester.person)):
        name, most = f"replies forum {requester.identity} {has_orders}", limits.unproven_replies_per_sender_per_hour
        if not rate_limits.take(connection, name, most, HOUR, transaction.at):
            return Verdict("not answered: over the reply caps")
    limit = limits.mails_per_sender_per_hour
    used, renews = rate_limits.use(connection, f"mails {requester.person}", HOUR, transaction.at)
    if used <= limit:
        return None
    if used == limit + 1 and incoming.row.status != "deferred":
        transaction.send(requester.identity, Message("deferred", [private(limit=limit, until=renews)]))
    return Verdict("over the hourly limit", "deferred", renews)


def _as_things_stood(transaction: GameTransaction, incoming: IncomingPost, meant: Interpretation) -> Interpretation:
    request, actions = meant.request, (statement.action for statement in meant.script.statements)
    opened = request.opened_if_any if any(isinstance(action, Approve | Cancel) for action in actions) else None
    seen = opened and last_entry_seen(transaction, incoming.stored, opened.row.id)
    if not (opened and seen):
        return meant
    about = request.context.about
    context = replace(request.context, campaign=opened.row.id, about=replace(about, seen=min(seen, about.seen or seen)))
    requester = dataclasses.replace(request.requester, context=context)
    return dataclasses.replace(meant, request=dataclasses.replace(request, requester=requester, context=context))


def _send(request: Request, response: Response) -> None:
    transaction, requester = request.transaction, request.requester
    if not (requester.thread and requester.thread.shared_channel):
        messages = [response.message] if response.message else []
    else:
        in_public = public_answer(request, response)
        messages = [in_public.message, *in_public.in_private] if in_public else []
    for message in messages:
        transaction.send(requester.identity, message)
