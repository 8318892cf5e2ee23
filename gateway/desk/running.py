"""Running a script. Orders go top to bottom, and the first that fails stops the rest; earlier ones stand."""

from datetime import datetime

from msgspec.structs import replace

from engine import steps
from engine.core.actions import Action, Join
from engine.core.dispatch import declared
from engine.core.events import About, Entry, Refusal
from engine.core.requests import Confirm, Rollback
from engine.rulesets import rules_of
from gateway.desk import holding, requests
from gateway.desk.counter import Caller, Counter
from gateway.desk.receipt import Line, Receipt
from gateway.desk.rollback import roll_back
from gateway.desk.sitting import Sitting
from gateway.proof.keys import Context
from gateway.storage import people
from gateway.storage.holds import HeldOrders
from parser.orders.model import Script, Statement
from parser.orders.script import read_script


def run_script(sitting: Sitting, caller: Caller, script: Script) -> Receipt:
    run = _Run(Counter(sitting, caller))
    most = sitting.office.settings.limits.orders_per_mail
    if len(script.statements) > most:
        refusal = Refusal(None, "too_many_orders", orders=len(script.statements), most=most)
        run.lines.append(Line(script.statements[0], "refused", refusal=refusal))
    else:
        run.through(script)
    return run.receipt(script)


class _Run:
    def __init__(self, counter: Counter) -> None:
        self.counter = counter
        self.lines: list[Line] = []
        self._hold: tuple[int, datetime] | None = None

    def through(self, script: Script, released: HeldOrders | None = None) -> None:
        first = (released and released.drastic_from) or 0
        for place, statement in enumerate(script.statements[first:], first):
            stopped = bool(self.lines) and self.lines[-1].outcome != "done"
            line = Line(statement, "untried" if stopped else "done")
            self.lines.append(line)
            if stopped:
                continue
            self.counter.answers, self.counter.attachments = line.events, script.source.attachments
            try:
                self._try(line, script, place, released)
            except Refusal as refusal:
                line.outcome, line.refusal = "refused", refusal
            line.campaign = line.campaign or self.counter.campaign_if_any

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
        was_shown = released is not None and released.drastic_from == place and holding.is_as_shown(counter, action)
        must_wait = order.drastic and counter.caller.proof != "console" and not counter.dry_run and not was_shown
        entry = self._entry(action, line.statement.text, is_preview=must_wait)
        line.events[:0], line.campaign = entry.events, entry.campaign
        if must_wait:
            line.outcome = "held"
            self._hold = holding.hold_drastic(counter, script, place)
        elif not order.question or steps.is_first_word_today(counter.campaign, counter.caller.person, entry):
            line.entry = entry
            counter.keep(entry)

    def _action(self, statement: Statement) -> Action:
        if statement.mistake is not None:
            raise Refusal(None, statement.mistake.reason, **statement.mistake.facts)
        action = statement.action
        assert action is not None
        if address := getattr(action, "address", None):  # campaigns know a person by their first address
            return replace(action, address=people.look_up(self.counter.sitting.connection, address).person.address)
        return action

    def _entry(self, action: Action, typed: str, *, is_preview: bool) -> Entry:
        counter = self.counter
        if isinstance(action, Rollback):
            return roll_back(counter, action, is_preview=is_preview or counter.dry_run)
        return steps.apply(counter.campaign, counter.actor, action, counter.occasion(real_dice=not is_preview), typed)

    def _confirm(self, line: Line, *, may_release: bool) -> None:
        counter = self.counter
        if not may_release:  # or a forged `confirm` could ride on a real one
            raise Refusal("C9", "nothing_to_confirm")
        if held := holding.release(counter):
            line.campaign = counter.campaign_if_any
            self.through(read_script(held.source, counter.sitting.office.list_limits), held)
            counter.held_at = {}

    def receipt(self, script: Script) -> Receipt:
        counter = self.counter
        dropped = counter.drop_half_made()
        for line in self.lines:
            if id(line.entry) in dropped:
                line.refusal = dropped[id(line.entry)]
                line.outcome, line.entry = "refused" if line.refusal else "untried", None
        counter.sitting.finish_orders()
        campaign = counter.campaign_if_any and counter.ledger.campaign
        hold, lapses = self._hold or (None, None)
        context = Context(counter.ledger.row.id if campaign else None, self._about(), hold)
        return Receipt(self.lines, script.asides, campaign, context, lapses, counter.dry_run)

    def _about(self) -> About:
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
        return about if is_same else About()
