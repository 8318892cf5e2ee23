"""Running a script. Orders go top to bottom, and the first that fails stops the rest; earlier ones stand."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from engine import steps
from engine.core.actions import Action, Invite, PrefixAction
from engine.core.events import Refusal, ReplyTopic
from engine.core.ids import PersonId
from engine.rulesets import declaration_of
from gateway.messages import ReplyContext
from gateway.orders import held_orders, refusals
from gateway.orders.addresses import identity_meant
from gateway.orders.drafts import Drafts
from gateway.orders.handlers import aimed, can_be_rehearsed, carry_out, handler_of
from gateway.orders.own_notices import OwnNotices
from gateway.orders.receipt import Line, Receipt
from gateway.orders.request import Request, Requester, Result
from gateway.orders.transaction import GameTransaction
from gateway.storage import people
from gateway.storage.holds import Hold
from parser.orders.model import Script, Source, Statement
from parser.readings import IgnoredLine


def run_script(transaction: GameTransaction, requester: Requester, script: Script) -> Receipt:
    transaction.own_notices = OwnNotices(requester.person)
    source = script.source
    request = Request(transaction, requester, requester.context, source.attachments, extras=source.extras)
    return OrderRunner(request).run(script)


def rehearse(request: Request, statements: Sequence[Statement]) -> Receipt:
    """A dry run of those that change the game."""
    tried = [statement for statement in statements if statement.action is None or can_be_rehearsed(statement.action)]
    return OrderRunner(replace(request, drafts=Drafts(), is_dry_run=True)).run(Script(Source([]), tried))


class OrderRunner:
    def __init__(self, request: Request) -> None:
        self._request = request  # for the next line
        self._lines: list[Line] = []
        self._hold: Hold | None = None

    def run(self, script: Script) -> Receipt:
        most = self._request.transaction.app.settings.limits.orders_per_mail
        if len(script.statements) > most:
            self._refuse(script.statements[0], Refusal(None, refusals.TooManyOrders(most)))
            return self._receipt(script, script.ignored_lines)
        script = _without_chat(self._request, script)
        ignored = list(script.ignored_lines)
        doubted = [line for line in ignored if line.literal][: most - len(script.statements)]
        for place in range(len(script.statements) + 1):
            for line in (line for line in doubted if line.place == place):
                if self._try_literally(Statement(line.text, literal=line.literal)):
                    ignored.remove(line)
            if place < len(script.statements):
                self._run(script.statements[place], script.statements[place + 1 :])
        return self._receipt(script, ignored)

    @property
    def _has_stopped(self) -> bool:
        return bool(self._lines) and self._lines[-1].outcome != "done"

    def _run(self, statement: Statement, below: Sequence[Statement]) -> None:
        if self._has_stopped:
            self._lines.append(Line(statement, "untried"))
        elif not self._try_literally(statement):
            try:
                self._try(statement, below)
            except Refusal as refusal:
                self._refuse(statement, refusal)

    def _try_literally(self, statement: Statement) -> bool:
        """ "move Spear to Why Not?" is an order after all, where a node has that very name."""
        if statement.literal is None or self._request.requester.proof == "none" or self._has_stopped:
            return False
        try:
            self._try(Statement(statement.text, statement.literal), ())
        except Refusal:
            return False
        return True

    def _try(self, statement: Statement, below: Sequence[Statement]) -> None:
        action = self._action_of(statement)
        self._request = aimed(self._request, action)
        request = replace(self._request, typed=statement.text, is_preview=self._must_wait(statement, action))
        result = carry_out(request, action)
        if result.entry and result.entry.is_drastic and self._asks_first and not statement.is_confirmed:
            request = replace(request, is_preview=True)
            result = carry_out(request, action)  # again, so that the real dice are not shown
        if result.entry and result.then:
            request = replace(request, chosen=result.then.chosen)
        if request.is_preview:
            shown = msgspec.structs.replace(statement, is_confirmed=True)
            self._hold = held_orders.hold_actions(request, [shown, *below])
        elif result.entry and not declaration_of(type(action)).question:
            request.drafts.keep(request.opened, len(self._lines), result.entry, is_dry_run=request.is_dry_run)
        before, self._request = self._request, result.then or self._request
        self._note(statement, result, is_held=request.is_preview)
        for place, released in enumerate(result.released, 1):
            self._run(released, result.released[place:])
        self._request = replace(self._request, held_at=before.held_at, attachments=before.attachments)

    def _action_of(self, statement: Statement) -> Action:
        if statement.mistake is not None:
            raise Refusal(None, statement.mistake.cause)
        assert statement.action is not None
        return self._with_people(statement.action)

    def _with_people(self, action: Action) -> Action:
        """Campaigns know a person by their first identity."""
        transaction = self._request.transaction

        def person_at(typed: str) -> PersonId:
            return people.look_up(transaction.connection, identity_meant(transaction, typed)).person.id

        if isinstance(action, PrefixAction):
            return msgspec.structs.replace(action, order=self._with_people(action.order))
        if isinstance(action, Invite) and action.others:
            action = msgspec.structs.replace(action, others=tuple(map(person_at, action.others)))
        if address := getattr(action, "address", None):
            return msgspec.structs.replace(action, address=person_at(address))
        return action

    @property
    def _asks_first(self) -> bool:
        return self._request.requester.proof != "host" and not self._request.is_dry_run

    def _must_wait(self, statement: Statement, action: Action) -> bool:
        request = self._request
        if not declaration_of(type(action)).drastic or not self._asks_first:
            return False
        row = request.opened.row
        has_grown = handler_of(action).effect_grows and (request.held_at or {}).get(row.id) != row.entry
        return has_grown or not statement.is_confirmed

    def _note(self, statement: Statement, result: Result, *, is_held: bool) -> None:
        entry = result.entry
        events = [*(entry.events if entry else ()), *result.replies]
        campaign = entry.campaign if entry else self._request.campaign_if_any
        self._lines.append(Line(statement, "held" if is_held else "done", events, campaign=campaign))

    def _refuse(self, statement: Statement, refusal: Refusal) -> None:
        self._lines.append(Line(statement, "refused", refusal=refusal, campaign=self._request.campaign_if_any))

    def _receipt(self, script: Script, ignored: list[IgnoredLine]) -> Receipt:
        request = self._request.settled()
        lines = _without_unfinished(self._lines, request.drafts.drop_unfinished())
        if lines and self._hold is None:  # an entry now would change what a held rollback voids
            note_presence(request)
        request.transaction.finish_orders()
        # Whoever answers a challenge with chat, or misspells `confirm`, can put that right in the same thread.
        is_unanswered = all(line.statement.mistake for line in lines)
        hold = self._hold or (held_orders.still_waiting(request) if is_unanswered else None)
        opened = request.opened_if_any
        return Receipt(
            lines,
            ignored,
            opened.campaign if opened else None,
            ReplyContext(request.chosen, _topic(request, lines), hold.id if hold else None, is_answer=True),
            hold.lapses if hold else None,
            request.is_dry_run,
            script.is_cut_short,
            request.transaction.own_notices.kept,
            request.extras,
        )


def _without_chat(request: Request, script: Script) -> Script:
    """Only the campaign can say whether "Open tables" is an order."""
    campaign, person = request.campaign_if_any, request.requester.person
    statements, ignored = [], list(script.ignored_lines)
    for statement in script.statements:
        if campaign and statement.action and steps.is_chat(campaign, person, statement.action):
            ignored.append(IgnoredLine(statement.text, "chat"))
        else:
            statements.append(statement)
    return msgspec.structs.replace(script, statements=statements, ignored_lines=ignored)


def _without_unfinished(lines: list[Line], dropped: dict[int, Refusal | None]) -> list[Line]:
    """An answer below a change that was given up told of a state that never came to be."""

    def corrected(place: int, line: Line) -> Line:
        if place in dropped:
            refusal = dropped[place]
            return msgspec.structs.replace(line, outcome="refused" if refusal else "untried", refusal=refusal)
        is_outdated = place > min(dropped) and line.is_question
        return msgspec.structs.replace(line, outcome="untried") if is_outdated else line

    return [corrected(place, line) for place, line in enumerate(lines)] if dropped else lines


def note_presence(request: Request) -> None:
    """A question or a refused order shows that its sender is not silent (C17), if it is proven to be theirs."""
    opened, person = request.opened_if_any, request.requester.person
    if opened is None or request.requester.proof == "none" or request.is_dry_run:
        return
    if steps.is_unheard_for_a_day(opened.campaign, person, request.transaction.at):
        opened.record(steps.hear(opened.campaign, person, opened.inputs()))


def _topic(request: Request, lines: list[Line]) -> ReplyTopic:
    """A reply to the confirmation is about the report that it shows, or else still about the same battle."""
    refusal = next((line.refusal for line in lines if line.refusal), None)
    if refusal and refusal.about:
        return refusal.about
    campaign, about = request.campaign_if_any, request.context.about
    is_same = campaign and request.context.campaign == request.chosen and about.battle in campaign.battles
    return about if is_same else ReplyTopic()
