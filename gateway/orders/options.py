"""What a person can order now, across the campaigns of a home. Nothing is stored or sent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count

from msgspec import structs
from sqlalchemy import Connection

from engine import steps
from engine.core.actions import Action, Join, Say
from engine.core.events import Refusal, passes
from engine.core.ids import PersonId
from engine.core.offers.campaign import SOME_TEXT
from engine.core.options import Option
from engine.core.orders.accounts import Link, SignIn, UseForum, UseMail
from engine.core.orders.requests import Follow, Rollback, Undo
from engine.core.state import AnyCampaign
from engine.core.transition import Actor, StepInputs
from engine.rulesets import declaration_of
from gateway.app import App
from gateway.identity import MAIL
from gateway.orders.chronicle import Chronicle
from gateway.orders.contributions import options_in
from gateway.orders.horizon import horizon_of
from gateway.orders.passing import belongs_to
from gateway.orders.undo import plan_undo
from gateway.storage import campaigns, members, people
from gateway.storage.campaigns import CampaignRow
from gateway.storage.journals import StoredJournal


@dataclass(frozen=True)
class CampaignOptions:
    campaign: AnyCampaign
    options: list[Option]
    must_be_named: bool  # or an order could be meant for another of the person's campaigns

    def example_of(self, option: Option) -> str:
        needs_name = self.must_be_named and "slug" not in option.fixed
        return f"campaign {self.campaign.setup.slug}\n{option.example}" if needs_name else option.example


def options_of(app: App, connection: Connection, person: PersonId, slug: str | None) -> Iterator[CampaignOptions]:
    """With no slug: all in the person's own campaigns, and how to join or follow the others."""
    rows = [campaigns.named(connection, slug)] if slug else campaigns.every(connection)
    memberships = members.of_person(connection, person)
    own = {rows[0].id} if len(rows) == 1 else {member.campaign for member in memberships}
    for row in rows:
        if row.id not in own and row.status == "ended":
            continue
        campaign, at = _brought_forward(app, connection, row)
        follows = any(member.campaign == row.id and member.role == "follower" for member in memberships)
        offered = steps.options(campaign, Actor(person, follows=follows, journal=StoredJournal(connection, row)), at)
        options = [option for option in offered if row.id in own or option.order.action in (Join, Follow)]
        if row.id in own:
            options += [Option(declaration_of(SignIn), "sign in", {}, ())] if app.settings.web else []
            options += undo_options(app, connection, row, campaign, person, at)
            options += say_to_referee_options(campaign, person, follows=follows)
            options += between_channels_options(app, connection, person)
            options += options_in(Chronicle(connection, row.id, campaign), campaign, person)
        if not app.settings.address:
            options = [_without_mail(option, app, campaign) for option in options]
        yield CampaignOptions(campaign, list(within_history(connection, row, options)), len(own) > 1)


def _brought_forward(app: App, connection: Connection, row: CampaignRow) -> tuple[AnyCampaign, datetime]:
    """The state that an order would meet, and the moment that it would count from. So the dice are the real ones."""
    now, dice = app.clock(), app.dice_from(row.secret)
    _, campaign = campaigns.load(connection, row.id)
    horizon = horizon_of(app, connection, now)
    while (due := steps.next_due(campaign)) and due <= horizon:
        campaign = steps.fire_next(
            campaign, StepInputs(due, dice, name_length=app.settings.limits.name_length)
        ).campaign
    return campaign, min(now, due or now)


def undo_options(
    app: App, connection: Connection, row: CampaignRow, campaign: AnyCampaign, person: PersonId, at: datetime
) -> list[Option]:
    """It is not offered while timers are still to fire, since the journal does not show yet what they will do."""
    inputs = StepInputs(at, app.dice_from(row.secret), name_length=app.settings.limits.name_length)
    try:
        order = steps.authorize(campaign, Actor(person), Undo(), inputs)
    except Refusal:
        return []
    is_possible = campaign.last_entry == row.entry and passes(plan_undo, connection, row, campaign, person, inputs)
    return [Option(order, order.title, {}, ())] if is_possible else []


def say_to_referee_options(campaign: AnyCampaign, person: PersonId, *, follows: bool) -> list[Option]:
    has_reader = any(referee != person for referee in campaign.setup.referees)
    if not (has_reader and belongs_to(campaign, person, follows=follows)):
        return []
    text = structs.replace(SOME_TEXT, field="lines")
    return [Option(declaration_of(Say), "say to referee\n{lines}\nend", {"army": "referee"}, (text,))]


def between_channels_options(app: App, connection: Connection, person: PersonId) -> list[Option]:
    if not (app.settings.address and app.settings.forums_by_channel):
        return []
    channels = {identity.channel for identity in people.identities_of(connection, person)}
    action: type[Action] = Link
    if MAIL in channels and channels & set(app.settings.forums_by_channel):
        action = UseForum if people.preferred_contact(connection, person).identity.is_mail else UseMail
    order = declaration_of(action)
    return [Option(order, order.title, {}, ())]


def _without_mail(option: Option, app: App, campaign: AnyCampaign) -> Option:
    """The engine's example of a newcomer is a mail address, which this home would refuse."""
    channel = next(iter(app.settings.forums_by_channel))
    newcomer = next(one for id in count(1) if (one := f"{channel}:{id}") not in (*campaign.people, *campaign.invited))
    blanks = (
        structs.replace(blank, example=newcomer) if blank.kind == "address" and not blank.values else blank
        for blank in option.own_blanks
    )
    return replace(option, own_blanks=tuple(blanks))


def within_history(connection: Connection, row: CampaignRow, options: Iterable[Option]) -> Iterator[Option]:
    """The engine cannot tell which entries still have their state for a rollback."""
    for option in options:
        if option.order.action is not Rollback:
            yield option
            continue
        blank = option.blank("entry")
        assert isinstance(blank.least, int) and isinstance(blank.most, int)
        stored = campaigns.entries_with_state(connection, row)
        if kept := [entry for entry in range(blank.least, blank.most + 1) if entry in stored or entry > row.entry]:
            yield replace(option, own_blanks=(structs.replace(blank, least=kept[0], most=kept[-1], example=kept[-1]),))
