"""Creating and updating a campaign from its file, at the console or by mail."""

import secrets

from msgspec.structs import replace

from engine import steps
from engine.core.dice import hash_of
from engine.core.events import Entry
from engine.core.setup import Setup, SetupError
from engine.core.transition import StepInputs
from gateway.orders.transaction import GameTransaction, OpenCampaign
from gateway.storage import campaigns, people
from parser.toml_files import FileMistake


def create_campaign(transaction: GameTransaction, setup: Setup, file_name: str) -> Entry:
    if campaigns.by_slug(transaction.connection, setup.slug):
        problem = f'there is already a campaign "{setup.slug}". Choose another slug, or update that campaign instead.'
        raise FileMistake(file_name, "slug", problem)
    secret = secrets.token_hex()
    inputs = StepInputs(transaction.at, transaction.app.dice_from(secret))
    entry = steps.create(_with_first_addresses(transaction, setup), hash_of(secret), inputs)
    OpenCampaign(transaction, campaigns.add(transaction.connection, entry.campaign, secret), entry.campaign).record(
        entry
    )
    return entry


def update_campaign(transaction: GameTransaction, ledger: OpenCampaign, setup: Setup, file_name: str) -> Entry:
    try:
        entry = steps.update(ledger.campaign, _with_first_addresses(transaction, setup), ledger.inputs())
    except SetupError as error:
        raise FileMistake(file_name, error.key, error.problem) from None
    ledger.record(entry)
    return entry


def _with_first_addresses(transaction: GameTransaction, setup: Setup) -> Setup:
    def first(addresses: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(people.look_up(transaction.connection, a).person.address for a in addresses))

    return replace(setup, referees=first(setup.referees), invited=first(setup.invited))
