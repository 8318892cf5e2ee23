"""Running a script. Orders go top to bottom, and the first that fails stops the rest; earlier ones stand."""

from datetime import datetime

from msgspec.structs import replace

from engine import steps
from engine.core.actions import Action, Join
from engine.core.events import Entry, Refusal, ReplyTopic
from engine.core.orders.dispatch import declared
from engine.core.orders.requests import Confirm, Rollback
from engine.rulesets import every_order, rules_of
from gateway.channels.mail.keys import ReplyContext
from gateway.orders import held_orders, requests
from gateway.orders.receipt import Line, Receipt
from gateway.orders.rollback import roll_back
from gateway.orders.transaction import GameTransaction
from gateway.orders.workspace import Counter, Requester
from gateway.storage import people
from gateway.storage.holds import HeldOrders
from parser.orders.model import Script, Statement
from parser.orders.script import read_script
from parser.readings import IgnoredLine


def run_script(transaction: GameTransaction, requester: Requester, script: Script) -> Receipt:
    run = _Run(Counter(transaction, requester))
    most = transaction.app.settings.limits.orders_per_mail
    if len(script.statements) > most:
        refusal = Refusal(None, "too_many_orders", most=most)
        run.lines.append(Line(script.statements[0], "refused", refusal=refusal))
    else:
        run.through(script)
    return run.receipt(script)


class _Run:
    def __init__(self, counter: Counter) -> None:
        self.counter = counter
        self.lines: list[Line] = []
        self._taken_literally: list[IgnoredLine] = []
        self._hold: tuple[int, datetime] | None = None

    def through(self, script: Script, released: HeldOrders | None = None) -> None:
        first = (released and released.drastic_from) or 0
        doubted = self._doubted(script) if released is None else []  # a challenge showed those as not run
        for place in range(first, len(script.statements) + 1):
            for ignored in (ignored for ignored in doubted if ignored.place == place and not self._has_stopped):
                if self._try_literally(Statement(ignored.text, literal=ignored.literal)):
                    self._taken_literally.append(ignored)
            if place < len(script.statements):
                self._run(script, place, released)

    @property
    def _has_stopped(self) -> bool:
        return bool(self.lines) and self.lines[-1].outcome != "done"

    def _doubted(self, script: Script) -> list[IgnoredLine]:
        room = self.counter.transaction.app.settings.limits.orders_per_mail - len(script.statements)
        return (
            [ignored for ignored in script.ignored_lines if ignored.literal][:room]
            if self.counter.requester.proof != "none"
            else []
        )

    def _run(self, script: Script, place: int, released: HeldOrders | None) -> None:
        statement = script.statements[place]
        if self._has_stopped:
            self.lines.append(Line(statement, "untried"))
        elif not self._try_literally(statement):
            line = Line(statement, "done")
            self.lines.append(line)
            self.counter.answers, self.counter.attachments = line.events, script.source.attachments
            try:
                self._try(line, script, place, released)
            except Refusal as refusal:
                line.outcome, line.refusal = "refused", refusal
            line.campaign = line.campaign or self.counter.campaign_if_any

    def _try_literally(self, statement: Statement) -> bool:
        """ "move Spear to Why Not?" is an order after all, where a node has that very name."""
        action, counter = statement.literal, self.counter
        if action is None or counter.requester.proof == "none":
            return False
        try:
            entry = self._entry(action, statement.text, is_preview=False)
        except Refusal:
            return False
        line = Line(replace(statement, action=action), "done", list(entry.events), campaign=entry.campaign)
        self.lines.append(line)
        if not declared(rules_of(entry.campaign), action).question:
            self._keep(line, entry)
        return True

    def _keep(self, line: Line, entry: Entry) -> None:
        line.entry = entry
        self.counter.keep(entry)

    def _try(self, line: Line, script: Script, place: int, released: HeldOrders | None) -> None:
        counter, action = self.counter, self._action(line.statement)
        if isinstance(action, Confirm):
            self._confirm(line, may_release=released is None)
            return
        if isinstance(action, Join) and action.slug:
            counter.use(action.slug)
        if requests.carry_out(counter, action):
            return
        order = declared(rules_of(counter.campaign), action)
        was_shown = released is not None and released.drastic_from == place and held_orders.is_as_shown(counter, action)
        must_wait = order.drastic and counter.requester.proof != "console" and not counter.dry_run and not was_shown
        entry = self._entry(action, line.statement.text, is_preview=must_wait)
        line.events[:0], line.campaign = entry.events, entry.campaign
        if must_wait:
            line.outcome = "held"
            self._hold = held_orders.hold_drastic(counter, script, place)
        elif not order.question:
            self._keep(line, entry)

    def _action(self, statement: Statement) -> Action:
        if statement.mistake is not None:
            raise Refusal(None, statement.mistake.reason, **statement.mistake.facts)
        action = statement.action
        assert action is not None
        if address := getattr(action, "address", None):  # campaigns know a person by their first address
            return replace(action, address=people.look_up(self.counter.transaction.connection, address).person.address)
        return action

    def _entry(self, action: Action, typed: str, *, is_preview: bool) -> Entry:
        counter = self.counter
        if isinstance(action, Rollback):
            return roll_back(counter, action, is_preview=is_preview or counter.dry_run)
        return steps.apply(counter.campaign, counter.actor, action, counter.inputs(real_dice=not is_preview), typed)

    def _confirm(self, line: Line, *, may_release: bool) -> None:
        counter = self.counter
        if not may_release:  # or a forged `confirm` could ride on a real one
            raise Refusal("C9", "nothing_to_confirm")
        if held := held_orders.release(counter):
            line.campaign = counter.campaign_if_any
            self.through(read_script(held.source, counter.transaction.app.list_limits), held)
            counter.held_at = {}

    def receipt(self, script: Script) -> Receipt:
        counter = self.counter
        dropped, undone = counter.drop_half_made(), False
        for line in self.lines:
            if id(line.entry) in dropped:
                line.refusal = dropped[id(line.entry)]
                line.outcome, line.entry = "refused" if line.refusal else "untried", None
                undone = True
            elif undone and any(o.question and o.action is type(line.statement.action) for o in every_order()):
                line.outcome = "untried"  # its answer told of a state that never came to be
        if self.lines and self._hold is None:  # an entry now would change what a held rollback voids
            counter.note_presence()
        counter.transaction.finish_orders()
        campaign = counter.campaign_if_any and counter.ledger.campaign
        hold, lapses = self._hold or self._still_held() or (None, None)
        context = ReplyContext(counter.ledger.row.id if campaign else None, self._about(), hold)
        run = set(map(id, self._taken_literally))
        asides = [ignored for ignored in script.ignored_lines if id(ignored) not in run]
        return Receipt(self.lines, asides, campaign, context, lapses, counter.dry_run, script.is_cut_short)

    def _still_held(self) -> tuple[int, datetime] | None:
        """Whoever answers a challenge with "yes", or misspells `confirm`, can put that right in the same thread."""
        return held_orders.unanswered(self.counter) if all(line.statement.mistake for line in self.lines) else None

    def _about(self) -> ReplyTopic:
        """A reply to the confirmation is about the report that it shows, or else still about the same battle."""
        counter = self.counter
        if (
            self.lines
            and (refusal := next((line.refusal for line in self.lines if line.refusal), None))
            and refusal.about
        ):
            return refusal.about
        campaign, about = counter.campaign_if_any, counter.context.about
        is_same = campaign and counter.context.campaign == counter.ledger.row.id and about.battle in campaign.battles
        return about if is_same else ReplyTopic()
