"""Answering a person's message in one of four ways: run it, ask, pass it on, or leave it."""

from dataclasses import dataclass, replace

from msgspec import structs

from engine.core.actions import Say
from engine.core.events import Refusal
from engine.core.facts import Reply
from engine.core.orders.messages import SENDER
from engine.core.orders.requests import Confirm
from engine.rulesets import declaration_of
from gateway.messages import Message, ReplyContext, private
from gateway.orders import held_orders, passing, questions, replies
from gateway.orders.interpretation import Interpretation, script_of_orders
from gateway.orders.late_orders import step_missed
from gateway.orders.leftovers import deal_with_leftovers, is_offer
from gateway.orders.mending import mend
from gateway.orders.receipt import Receipt, confirmation
from gateway.orders.runner import note_presence, run_script
from gateway.storage import holds
from gateway.storage.holds import HeldActions
from parser.orders.model import Script, Statement
from parser.understanding.model import Words

_WORDS_OF_A_WISH = 8


@dataclass(frozen=True)
class Response:
    summary: str  # for the log, so it holds nothing that was typed
    message: Message | None = None
    receipt: Receipt | None = None


def respond(interpretation: Interpretation) -> Response:
    return _Conversation(_with_waiting_extras(interpretation)).respond()


def _with_waiting_extras(meant: Interpretation) -> Interpretation:
    """Whoever answers our question with another result still wants their photos to go with it."""
    request, actions = meant.request, (one.action for one in meant.script.statements if one.action)
    if request.context.hold is None or not any(declaration_of(type(action)).takes_photos for action in actions):
        return meant
    hold = held_orders.answered_hold(request)
    if hold is None or not hold.is_question or is_offer(hold):
        return meant
    extras = request.extras.with_those_of(holds.extras_of(hold.content))
    scripts = [structs.replace(one, source=structs.replace(one.source, extras=extras)) for one in meant.scripts]
    return replace(meant, request=replace(request, extras=extras), scripts=scripts)


class _Conversation:
    def __init__(self, interpretation: Interpretation) -> None:
        self._meant = interpretation
        self._request = interpretation.request
        self._understanding = interpretation.understanding
        self._notes: list[Reply] = []

    def respond(self) -> Response:
        understanding, words = self._understanding, self._understanding.words
        offer = self._pass_or_offer(words) if words and self._request.requester.proof != "none" else None
        if understanding.choice is not None:
            response = self._take_answer(understanding.choice)
        elif self._meant.script.statements:
            response = self._run_or_ask(offer)
        elif offer is not None and not understanding.is_retracted:
            response = self._ask(questions.rehearsed(self._request, [[offer]]))
        else:
            response = self._without_orders()
        if not (response.receipt and response.receipt.lines) and not (
            response.message and response.message.context.hold
        ):
            note_presence(self._request)
        return self._with_notes(self._with_leftovers(response))

    def _with_leftovers(self, response: Response) -> Response:
        request, message = self._request, response.message
        leftovers = deal_with_leftovers(request, response.receipt, message.context.hold if message else None)
        self._notes += leftovers.notes
        if leftovers.offer is None:
            return response
        if message is None or not (response.receipt and response.receipt.lines):
            context = ReplyContext(request.settled().chosen, request.context.about, is_answer=True)
            message = Message("keep", [], request.campaign_if_any, context, request.requester.thread)
        context = structs.replace(message.context, hold=leftovers.offer.id)
        return replace(response, message=structs.replace(message, context=context))

    def _with_notes(self, response: Response) -> Response:
        request, message = self._request, response.message
        if message is None and self._notes:
            asks_for_names = replies.HowToJoin() in self._notes  # as an invitation does, so two bare names answer it
            context = ReplyContext(request.chosen, request.context.about, is_answer=not asks_for_names)
            facts = private(is_passed=isinstance(self._notes[0], replies.PassedOn))
            message = Message("note", [facts], request.campaign_if_any, context, request.requester.thread)
        return replace(response, message=message and message.with_postscripts(*self._notes))

    def _pass_or_offer(self, words: Words) -> Statement | None:
        """Gives the order that would pass the words on, if their writer must be asked first."""
        request = self._request
        if not passing.is_member(request) and words.audience != "sender":
            return None
        say = say_statement(self._meant, words)
        is_for_rival = words.audience == "sender" and request.requester.person not in request.campaign.setup.referees
        if words.audience == "opponent" or words.may_reveal_orders or (is_for_rival and self._has_sentences_to_run):
            return say
        try:
            if words.audience != "nobody in particular":
                assert isinstance(say.action, Say)
                self._notes.append(passing.say_to_person(request, say.action))
            elif passing.referees_of(request) and not (self._meant.typed.source.is_hinted or self._only_asks_to_join):
                passing.keep_for_referees(request, words.text)
                self._notes.append(replies.KeptForReferees())
        except Refusal as refusal:
            if refusal.reason != "nobody_to_tell":
                self._notes.append(replies.NotPassedOn(refusal))
        return None

    @property
    def _only_asks_to_join(self) -> bool:
        """A longer letter may hold something for the referees too."""
        words = self._understanding.words
        return self._understanding.asks_to_join and words is not None and len(words.text.split()) <= _WORDS_OF_A_WISH

    @property
    def _has_sentences_to_run(self) -> bool:
        return bool(self._meant.script.statements) and not self._understanding.is_exact

    def _take_answer(self, choice: int) -> Response:
        request, script = self._request, self._meant.script
        hold = held_orders.answered_hold(request)
        if hold is not None and choice == 0:
            holds.remove(request.transaction.connection, hold.id)
        if choice == 0 or (script.statements and self._understanding.is_doubtful):
            if script.statements:
                return self._run_or_ask(None)
            self._notes.append(replies.Dropped())
            return Response("dropped")
        context = questions.narrow_to(request, hold, choice) if hold and not self._understanding.is_doubtful else None
        if hold is not None and context is None:
            return self._without_orders()
        if context is not None:
            self._request = replace(request, requester=replace(request.requester, context=context))
        return self._run(structs.replace(script, statements=[Statement("yes", Confirm()), *script.statements]))

    def _run_or_ask(self, offer: Statement | None) -> Response:
        """Sentences run all together or not at all, since we may have misread any of them."""
        understanding, script = self._understanding, self._meant.script
        if not understanding.is_doubtful and (understanding.is_exact or _are_enquiries(script)):
            return self._run(script)
        choices = questions.rehearsed(self._request, [one.statements for one in self._meant.scripts])
        possible = [choice for choice in choices if not choice.rehearsal.failed]
        if not possible and understanding.fallback:
            fallback = script_of_orders(self._request, understanding.fallback).statements
            possible = [one for one in questions.rehearsed(self._request, [fallback]) if not one.rehearsal.failed]
        if offer is not None and understanding.words and understanding.words.audience == "sender":
            possible += questions.rehearsed(self._request, [[offer]])
        if not possible:
            return self._refuse(choices[0].rehearsal, script)
        return (
            self._ask(possible)
            if understanding.is_doubtful
            else self._run(structs.replace(script, statements=list(possible[0].statements)))
        )

    def _run(self, script: Script) -> Response:
        request = self._request
        if missed := step_missed(request, script.statements):
            (choice,) = questions.rehearsed(request, [script.statements])
            if step_missed(request, [line.statement for line in choice.rehearsal.lines if line.outcome == "done"]):
                return self._ask([choice])
            self._notes.append(missed)
        receipt = run_script(request.transaction, request.requester, script)
        mended = mend(request, receipt) if receipt.failed and request.requester.proof != "none" else None
        if mended and mended.is_sure and not missed and receipt.lines[0].outcome == "refused":
            script = structs.replace(script, statements=list(mended.choices[0].statements))
            receipt, mended = run_script(request.transaction, request.requester, script), None
        if request.context.hold and not receipt.context.hold and not (receipt.failed or _are_enquiries(script)):
            questions.withdraw_questions(request)
        if mended:
            self._suggest(mended.choices, receipt)
        message = None if receipt.is_answered_by_jobs else confirmation(request.transaction, request.requester, receipt)
        return Response(receipt.summary, message, receipt)

    def _suggest(self, choices: list[questions.Choice], receipt: Receipt) -> None:
        """A question at the foot of a refusal, so that a yes to that mail takes it."""
        question = questions.ask(replace(self._request, chosen=receipt.context.campaign), choices)
        receipt.context = structs.replace(receipt.context, hold=question.hold.id)
        self._notes.append(replies.Suggestion(question.choices))

    def _ask(self, choices: list[questions.Choice]) -> Response:
        note_presence(self._request)
        return Response("asked", questions.ask(self._request, choices).message(self._request))

    def _refuse(self, rehearsal: Receipt, script: Script) -> Response:
        request = self._request
        lines = [
            line if line.refusal else structs.replace(line, outcome="untried", events=()) for line in rehearsal.lines
        ]
        receipt = structs.replace(rehearsal, lines=lines, dry_run=False, ignored_lines=script.ignored_lines, notices=())
        note_presence(request)
        if missed := step_missed(request, script.statements):
            self._notes.append(missed)
        if len(lines) == 1 and (mended := mend(request, receipt)):
            self._suggest(mended.choices, receipt)
        return Response(receipt.summary, confirmation(request.transaction, request.requester, receipt), receipt)

    def _without_orders(self) -> Response:
        understanding, request = self._understanding, self._request
        hold = held_orders.still_waiting(request)
        hold = None if hold is None or is_offer(hold) else hold
        if understanding.is_retracted:
            self._notes.append(replies.Retracted())
            return Response("taken back")
        if hold is not None and hold.is_question and isinstance(hold.content, HeldActions):
            return Response("asked again", questions.asked_again(request, hold).message(request))
        if understanding.asks_to_join:
            self._notes.append(replies.HowToJoin())
        is_passed = any(isinstance(note, replies.PassedOn | replies.HowToJoin) for note in self._notes)
        if hold is None and (is_passed or understanding.is_courtesy):
            return Response("passed on" if is_passed else "nothing asked")
        return self._run(self._meant.script)


def _are_enquiries(script: Script) -> bool:
    return all(one.action is not None and declaration_of(type(one.action)).question for one in script.statements)


def say_statement(interpretation: Interpretation, words: Words) -> Statement:
    request = interpretation.request
    listener = SENDER if words.audience == "sender" else "referee"
    if words.audience == "opponent":
        me, battle = request.campaign.army_of(request.requester.person), request.actor.answering.battle
        assert me is not None and battle is not None
        listener = request.campaign.battles[battle].opponent_of(me.name)
    lines = words.text.splitlines()
    return Statement(f"say to {listener}", Say(listener, lines=tuple(lines)), block=lines)
