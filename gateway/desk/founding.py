"""Creating and updating a campaign from its file, at the console or by mail."""

import secrets

from msgspec.structs import replace

from engine import steps
from engine.core.dice import hash_of
from engine.core.events import Entry
from engine.core.play import Occasion
from engine.core.setup import Flaw, Setup
from gateway.desk.sitting import Ledger, Sitting
from gateway.storage import campaigns, people
from parser.toml_files import FileMistake


def create_campaign(sitting: Sitting, setup: Setup, file_name: str) -> Entry:
    if campaigns.by_slug(sitting.connection, setup.slug):
        problem = f'there is already a campaign "{setup.slug}". Choose another slug, or update that campaign instead.'
        raise FileMistake(file_name, "slug", problem)
    secret = secrets.token_hex()
    occasion = Occasion(sitting.at, sitting.office.dice_from(secret))
    entry = steps.create(_with_first_addresses(sitting, setup), hash_of(secret), occasion)
    Ledger(sitting, campaigns.add(sitting.connection, entry.campaign, secret), entry.campaign).record(entry)
    return entry


def update_campaign(sitting: Sitting, ledger: Ledger, setup: Setup, file_name: str) -> Entry:
    try:
        entry = steps.update(ledger.campaign, _with_first_addresses(sitting, setup), ledger.occasion())
    except Flaw as flaw:
        raise FileMistake(file_name, flaw.key, flaw.problem) from None
    ledger.record(entry)
    return entry


def _with_first_addresses(sitting: Sitting, setup: Setup) -> Setup:
    def first(addresses: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(people.look_up(sitting.connection, a).person.address for a in addresses))

    return replace(setup, referees=first(setup.referees), invited=first(setup.invited))
