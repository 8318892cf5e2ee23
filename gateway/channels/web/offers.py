"""What a page can offer its reader: their options in one campaign, as a player or as a referee."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace
from sqlalchemy import Connection

from engine import steps
from engine.core.actions import ActFor, AddPhotos, RemovePhoto, RemoveWriteUp, Say, SetSetting, WriteUp
from engine.core.ids import ArmyName, PersonId
from engine.core.lifecycle.amendment import spell
from engine.core.options import Blank, Option, Value, one_of, spell_name
from engine.core.order_book import Order
from engine.core.orders.accounts import Link, UseForum, UseMail
from engine.core.orders.dispatch import objection
from engine.core.orders.offering import Options
from engine.core.orders.requests import Follow, History, Undo, Unfollow, UpdateCampaign
from engine.core.orders.settings import settable
from engine.core.state import AnyCampaign
from engine.core.transition import Actor
from engine.rulesets import declaration_of, rules_of
from gateway.app import App
from gateway.channels.web.order_forms import Choice, OrderForm, choices_of, forms_of
from gateway.orders.chronicle import Chronicle
from gateway.orders.contributions import options_in
from gateway.orders.options import between_channels_options, say_to_referee_options, undo_options, within_history
from gateway.storage import members
from gateway.storage.campaigns import CampaignRow
from gateway.storage.journals import StoredJournal

_NEED_THE_JOURNAL = (Undo, AddPhotos, WriteUp, RemovePhoto, RemoveWriteUp)


@dataclass
class Offers:
    """Nothing is worked out until a template asks for it."""

    app: App
    connection: Connection
    row: CampaignRow
    campaign: AnyCampaign
    person: PersonId
    as_referee: bool = False
    proxy_for: ArmyName | None = None

    @cached_property
    def _roles(self) -> set[members.Role]:
        return {one.role for one in members.of_person(self.connection, self.person) if one.campaign == self.row.id}

    @property
    def follows(self) -> bool:
        return "follower" in self._roles

    @property
    def gets_digest(self) -> bool:
        return self.follows or (self.person in self.campaign.people and "muted" not in self._roles)

    @cached_property
    def options(self) -> Options:
        """A deadline that is overdue may be waiting for mail, and an order then counts as just in time."""
        actor = Actor(self.person, follows=self.follows, journal=StoredJournal(self.connection, self.row))
        now = self.app.clock()
        options = steps.options(self.campaign, actor, min(now, steps.next_due(self.campaign) or now))
        return options.on_behalf_of(self.proxy_for) if self.proxy_for else options

    def orders_titled(self, title: str) -> list[Order]:
        return [order for order in rules_of(self.campaign).orders.by_title.get(title, ()) if self._belongs(order)]

    def of(self, title: str, **fixed: Value) -> list[Option]:
        found = self._found.get(title)
        if found is None:
            found = self._found[title] = [one for order in self.orders_titled(title) for one in self._of_order(order)]
        return [option for option in found if fixed.items() <= option.fixed.items()]

    def forms(self, title: str, **fixed: Value) -> list[OrderForm]:
        return forms_of(self.of(title, **fixed), self._prefix)

    def buttons(self, title: str, **fixed: Value) -> list[Choice]:
        """Each whole order that can be made of these options with no typing."""
        choices = (choice for option in self.of(title, **fixed) for choice in choices_of(option, self._prefix))
        return [choice for choice in choices if not choice.blanks]

    def titles(self) -> list[str]:
        """Of the orders that are worth a link. Those that need the journal are listed without reading it."""
        orders = (order for order in rules_of(self.campaign).orders if self._belongs(order))
        return list(dict.fromkeys(order.title for order in orders if self._may_have_options(order)))

    @cached_property
    def _found(self) -> dict[str, list[Option]]:
        return {}

    @property
    def _prefix(self) -> str:
        return f"as {spell_name(self.proxy_for)}: " if self.proxy_for else ""

    def _belongs(self, order: Order) -> bool:
        """The board answers questions better than a form would."""
        if self.proxy_for:
            return order.may_be_by_proxy and not order.question
        if order.action in (Follow, Unfollow):
            return not self.as_referee and self.gets_digest == (order.action is Unfollow)
        if order.question or order.action is ActFor:
            return self.as_referee and order.action is History
        if self.as_referee:
            return order.role in ("referee", "combatant") or order.referees_too
        return order.role != "referee"

    def _may_have_options(self, order: Order) -> bool:
        if order.action in _NEED_THE_JOURNAL and not self.proxy_for:
            return not objection(self.options.transition, order) and (
                order.action is Undo or self.campaign.last_battle > 0
            )
        return any(self._of_order(order))

    def _of_order(self, order: Order) -> Iterator[Option]:
        app, connection, row, campaign, person = self.app, self.connection, self.row, self.campaign, self.person
        if order.action is Say and not self.proxy_for:
            yield from say_to_referee_options(campaign, person, follows=self.follows)
        if order.action is SetSetting:
            yield from () if objection(self.options.transition, order) else self._setting_options(order)
            return
        yield from within_history(connection, row, self.options.of_order(order))
        if self.proxy_for or objection(self.options.transition, order):
            return
        if order.action is Undo:
            yield from undo_options(app, connection, row, campaign, person, self.options.transition.now)
        elif order.action is UpdateCampaign:
            yield Option(order, order.title, {}, ())
        elif order.action in (Link, UseForum, UseMail):
            yield from (one for one in between_channels_options(app, connection, person) if one.title == order.title)
        elif order.action is AddPhotos:
            yield from self._photo_options()
        elif order.action in _NEED_THE_JOURNAL:
            yield from (
                one for one in options_in(self._chronicle, campaign, person) if one.order.action is order.action
            )

    def _setting_options(self, order: Order) -> Iterator[Option]:
        """The engine's own each try out an example, which a form has no use for and a page no time for."""
        for key, value in settable(self.campaign.setup).items():
            fixed: dict[str, Value] = {"setting": key, "now": spell(value) or ""}
            yield Option(order, f"set {key} to {{value}}", fixed, (Blank("text", "", "value"),))

    def _photo_options(self) -> Iterator[Option]:
        chronicle = self._chronicle
        notes = [*chronicle.battles.values()] if self.as_referee else chronicle.battles_of(self.person)
        if notes := sorted(notes, key=lambda note: -note.battle):
            labels = (self.app.wording.phrase("web/remarks", "battle", {"battle": note}) for note in notes)
            blank = replace(one_of("number", (note.battle for note in notes), labels), field="battle")
            yield Option(declaration_of(AddPhotos), "add photos to battle {battle}", {}, (blank,))

    @cached_property
    def _chronicle(self) -> Chronicle:
        return Chronicle(self.connection, self.row.id, self.campaign)
