"""Creating and updating a campaign from its file, at the console or by an order."""

import dataclasses
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from engine import steps
from engine.core.dice import hash_of
from engine.core.events import Entry, Refusal
from engine.core.ids import PersonId
from engine.core.orders import requests
from engine.core.setup import Setup, SetupError
from engine.core.state import AnyCampaign
from engine.core.transition import StepInputs
from engine.rulesets import rules_of
from gateway.orders import refusals
from gateway.orders.backgrounds import with_sent_background
from gateway.orders.request import Request, Result
from gateway.orders.transaction import GameTransaction, OpenCampaign
from gateway.storage import campaigns, editions, people
from parser.campaigns import read_campaign, with_map
from parser.map_tables import is_map_alone
from parser.toml_files import FileMistake, Mistake, read_past_mistakes


def create_campaign(transaction: GameTransaction, setup: Setup, file_name: str) -> Entry:
    if campaigns.by_slug(transaction.connection, setup.slug):
        problem = f'there is already a campaign "{setup.slug}". Choose another slug, or update that campaign instead.'
        raise FileMistake(file_name, "slug", problem)
    secret = secrets.token_hex()
    inputs = StepInputs(transaction.at, transaction.app.dice_from(secret))
    entry = steps.create(_with_people(transaction, setup), hash_of(secret), inputs)
    OpenCampaign(transaction, campaigns.add(transaction.connection, entry.campaign, secret), entry.campaign).record(
        entry
    )
    return entry


def try_update(
    transaction: GameTransaction, campaign: AnyCampaign, setup: Setup, inputs: StepInputs, file_name: str
) -> Entry:
    try:
        return steps.update(campaign, _with_people(transaction, setup), inputs)
    except SetupError as error:
        path = tuple(error.key.split("."))
        raise FileMistake.of(file_name, [Mistake(path, error.key, problem) for problem in error.problems]) from None


def _with_people(transaction: GameTransaction, setup: Setup) -> Setup:
    def at(addresses: tuple[str, ...]) -> tuple[PersonId, ...]:
        return tuple(dict.fromkeys(people.person_at(transaction.connection, address) for address in addresses))

    return replace(setup, referees=at(setup.referees), invited=at(setup.invited))


def create_from_attachment(request: Request, _: requests.CreateCampaign) -> Result:
    requester = request.requester
    if not {requester.person, str(requester.identity)} & set(request.transaction.app.settings.creators):
        raise Refusal("C1", refusals.NotACreator())
    with _attached_file(request) as (content, file_name):
        request, setup = _taking_background(request, _sent_setup(request, content, file_name), file_name, before=None)
        entry = create_campaign(request.transaction, setup, file_name)
    return Result(entry.events, then=request.using(setup.slug))


def update_from_attachment(request: Request, action: requests.UpdateCampaign) -> Result:
    with _attached_file(request) as (content, file_name):
        table, mistakes = read_past_mistakes(content, file_name)
        whole = None if is_map_alone(table) and not mistakes else _sent_setup(request, content, file_name)
        request = request.using(whole.slug if whole else table["slug"])
        steps.authorize(request.campaign, request.actor, action, request.inputs)
        rules_of(request.campaign).check_whole(request.campaign)
        longest = request.transaction.app.settings.limits.name_length
        setup = whole or with_map(request.campaign.setup, table, file_name, longest)
        request, setup = _taking_background(request, setup, file_name, before=request.campaign.setup)
        entry = try_update(request.transaction, request.campaign, setup, request.inputs, file_name)
        return Result(entry=entry, then=request)


def _taking_background(request: Request, setup: Setup, file_name: str, before: Setup | None) -> tuple[Request, Setup]:
    transaction, sent = request.transaction, request.extras.pictures
    setup, copies = with_sent_background(setup, file_name, sent, before, transaction.app.settings.limits)
    if not (request.is_dry_run or request.is_preview):
        editions.keep_pictures(transaction.connection, copies)
    others = tuple(picture for picture in sent if picture.photo not in copies.values())
    return dataclasses.replace(request, extras=replace(request.extras, pictures=others)), setup


def _sent_setup(request: Request, content: bytes, file_name: str) -> Setup:
    """The sender is among its referees."""
    setup = read_campaign(content, file_name, request.transaction.app.settings.limits.name_length)
    return replace(setup, referees=(*setup.referees, request.requester.person))


@contextmanager
def _attached_file(request: Request) -> Iterator[tuple[bytes, str]]:
    """A mistake in the file, whenever it comes to light, refuses the order."""
    files = sorted(request.attachments, key=lambda file: ".toml" not in file.name.lower())
    if not files:
        raise Refusal("C1", refusals.NoCampaignFile())
    try:
        yield files[0].content, files[0].name or "the attached file"
    except FileMistake as mistake:
        raise Refusal("C1", refusals.FileMistake(str(mistake))) from None
