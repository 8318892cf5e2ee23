"""A club that plays through the real gateway, on a clock and dice that the test holds."""

import email
import email.parser
import email.policy
import tempfile
import textwrap
from collections import deque
from datetime import UTC, datetime, timedelta
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from functools import cache, cached_property, lru_cache
from pathlib import Path
from uuid import uuid4

from sqlalchemy import delete, event
from sqlalchemy.util import LRUCache

from engine.core.public import public_state
from engine.rulesets import rules_of
from gateway.channels.mail.intake.reception import receive
from gateway.channels.mail.outgoing.sender import Sender
from gateway.orders.campaign_files import create_campaign
from gateway.orders.transaction import game_transaction
from gateway.service.deadlines import fire_due
from gateway.service.rounds import order_at_console, send_everything, take_earlier_mail
from gateway.service.startup import open_app
from gateway.storage import campaigns, tables
from gateway.storage.arrivals import Arrival
from parser.campaigns import read_campaign

ADDRESS = "orders@club.example"
MONDAY = datetime(2027, 1, 4, 9, tzinfo=UTC)
CAMPAIGNS = Path(__file__).parents[1] / "campaigns"
ROSTER = "HQ: Gear Baron, hammer, 400\nTroops: Scrap Mob, 300\nTroops: Rivet Guard, 300"
_DIALECTS, _COMPILED = {}, LRUCache(2000)


class _KnownHeaders(HeaderRegistry):
    """The library parses a header again each time that it is asked for, which was a third of many a test's time."""

    __call__ = lru_cache(4096)(HeaderRegistry.__call__)


READING = email.policy.default.clone(header_factory=_KnownHeaders())


def address_of(name):
    return (
        name
        if "@" in name or ":" in name
        else f"{name}@club.example"
        if name.startswith("ref")
        else f"{name}@players.example"
    )


def no_dns(name):
    raise AssertionError(f"A test asked the DNS for {name}")


class Received:
    """A mail of ours, as its reader sees it."""

    def __init__(self, raw):
        self.raw = raw
        headers = email.parser.BytesHeaderParser(policy=READING).parsebytes(raw.partition(b"\nMIME-Version:")[0])
        self.to, self.subject = str(headers["To"]), str(headers["Subject"])

    @cached_property
    def message(self):
        return email.message_from_bytes(self.raw, policy=READING)

    @cached_property
    def exact_text(self):
        return self.message.get_body(("plain",)).get_content()

    @cached_property
    def text(self):
        return self.exact_text.replace("\u00a0", " ")

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"To: {self.to}\nSubject: {self.subject}\n\n{self.text}"


def compose(sender, text, *, answering=None, subject="orders", files=None, headers=None):
    """A mail as a plain client writes it. A reply goes to the Reply-To address, and quotes what it answers."""
    mail = EmailMessage(policy=READING.clone(linesep="\r\n", max_line_length=998))
    mail["From"], mail["To"], mail["Subject"] = address_of(sender), ADDRESS, subject
    mail["Message-ID"] = f"<{uuid4().hex}@players.example>"
    text = textwrap.dedent(text).strip() + "\n"
    if answering is not None:
        original = answering.message
        mail.replace_header("To", original["Reply-To"].addresses[0].addr_spec)
        mail.replace_header("Subject", f"Re: {answering.subject}")
        mail["In-Reply-To"] = original["Message-ID"]
        mail["References"] = f"{original['References'] or ''} {original['Message-ID']}".strip()
        quote = textwrap.indent(answering.exact_text, "> ", lambda _: True)
        text += f"\nOn Mon, 4 Jan 2027 at 09:15, Fieldpost <{ADDRESS}> wrote:\n{quote}"
    for name, value in (headers or {}).items():
        del mail[name]
        mail[name] = value
    mail.set_content(text)
    for name, content in (files or {}).items():
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    return mail.as_bytes()


@cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "fieldpost.toml").write_text(f'address = "{ADDRESS}"')
        open_app(Path(folder)).close()
        return (Path(folder) / "fieldpost.db").read_bytes()


def _speed_up(database):
    """Clubs share their compiled statements. Those are kept by dialect, so that is shared too."""
    engine = database.engine
    engine.dialect = _DIALECTS.setdefault(engine.name, engine.dialect)
    engine.update_execution_options(compiled_cache=_COMPILED)
    if database.is_sqlite:  # the tests kill processes, not the machine
        database.close()
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = OFF"))
        engine.connect().close()


class Club:
    """People are short names: "ann" is ann@players.example, and "ref" and "ref2" are at club.example."""

    def __init__(self, home, settings="", *, drawing=False):
        self.home, self.now, self.drawing = home, MONDAY, drawing
        self.slug = None
        self.dice = deque()  # the next draws; without any, a draw gives 1
        home.mkdir(parents=True, exist_ok=True)
        (home / "fieldpost.toml").write_text(f'address = "{ADDRESS}"\n{textwrap.dedent(settings)}')
        if "database" not in settings and not (home / "fieldpost.db").exists():
            (home / "fieldpost.db").touch(0o600)
            (home / "fieldpost.db").write_bytes(_empty_database())
        self.app = open_app(home)
        _speed_up(self.app.database)
        self.app.clock, self.app.lookup = lambda: self.now, no_dns
        self.app.is_rehearsal, self.app.draws_maps = True, drawing
        self.app.dice_from = lambda _: self._draw
        self._mail = []

    def _draw(self, _entry, _index, sides):
        value = self.dice.popleft() if self.dice else 1
        assert value <= sides, f"The next scripted draw is {value}, and the die has {sides} sides"
        return value

    def close(self):
        self.app.close()

    def create(self, name="ford", *, top="", settings="", more="", text=None):
        """Create a campaign from tests/campaigns, with further top-level keys, settings and tables."""
        text = text or (CAMPAIGNS / f"{name}.toml").read_text()
        for block in (top, settings):
            keys = {line.split("=")[0].strip() for line in block.splitlines() if "=" in line}
            first, rest = text.split("[[", 1) if "[[" in text else (text, None)
            kept = "\n".join(line for line in first.split("\n") if line.split("=")[0].strip() not in keys)
            text = kept if rest is None else f"{kept}[[{rest}"
        text = f"{top}\n{text}\n{textwrap.dedent(more)}".replace("[settings]", f"[settings]\n{settings}")
        setup = read_campaign(text.encode(), f"{name}.toml")
        with game_transaction(self.app) as transaction:
            create_campaign(transaction, setup, f"{name}.toml")
        self.slug = setup.slug
        return self

    def send(self, who, text):
        """Give orders at the console, and return the receipt and the confirmation."""
        return order_at_console(self.app, address_of(who), None, textwrap.dedent(text).strip())

    def does(self, who, text):
        receipt, confirmation = self.send(who, text)
        assert receipt.lines and all(line.outcome == "done" for line in receipt.lines), confirmation
        return confirmation

    def is_refused(self, who, text, rule=None):
        """The last order of the text, or one before it, is refused, citing the rule if one is given."""
        receipt, confirmation = self.send(who, text)
        assert receipt.failed, confirmation
        assert rule is None or f"(rule {rule})" in confirmation, confirmation
        return confirmation

    def enlist(self, who, army, *forces, roster=ROSTER, faction=None):
        self.does(who, f"join {self.slug} as {army}" + (f" playing {faction}" if faction else ""))
        for force in forces:
            self.does(who, f"create force {force}\n{roster}\nend")

    def wait(self, **duration):
        self.now += timedelta(**duration)
        take_earlier_mail(self.app)
        fire_due(self.app)

    def deliver(self, raw, *, envelope_sender=None, source="smtp"):
        """Hand in a raw mail, and return the mails that it led to."""
        before = len(self.mail())
        receive(self.app, Arrival(raw, envelope_sender, ADDRESS, None, source))
        take_earlier_mail(self.app)
        return self.mail()[before:]

    def write(self, who, text, **options):
        """Send a mail; see `compose`. Returns the answer that its sender gets, or None."""
        raw = compose(who, text, **options)
        asked = email.message_from_bytes(raw)["Message-ID"]
        return next((mail for mail in self.deliver(raw) if mail.message["In-Reply-To"] == asked), None)

    def reply(self, who, text, **options):
        """Answer the last mail that the person got."""
        return self.write(who, text, answering=self.mail(who)[-1], **options)

    def mail(self, who=None, subject=""):
        """All mail sent so far, oldest first. Digests and maps are drawn only in a club made with drawing=True."""
        self.app.draws_maps = self.drawing
        if self.drawing:
            send_everything(self.app)
        else:
            with self.app.database.writing() as connection:
                connection.execute(delete(tables.jobs))
            Sender(self.app).send_ready()
        folder = self.home / "outbox" / "new"
        for path in sorted(folder.glob("*")):  # one by one, since a running `serve` may be adding more
            self._mail.append(Received(path.read_bytes()))
            path.unlink()
        return [mail for mail in self._mail if (who is None or mail.to == address_of(who)) and subject in mail.subject]

    @property
    def campaign(self):
        with self.app.database.reading() as connection:
            return campaigns.load(connection, campaigns.named(connection, self.slug).id)[1]

    @property
    def state(self):
        """What `show --json` prints."""
        campaign = self.campaign
        return public_state(rules_of(campaign), campaign)

    def army(self, name):
        return next(army for army in self.state["armies"] if army["name"] == name)

    def events(self, kind=None):
        """The facts of the journal's events that no rollback has voided."""
        with self.app.database.reading() as connection:
            records = list(campaigns.records(connection, campaigns.named(connection, self.slug).id))
        return [e.facts for record in records if not record.void for e in record.events if kind in (None, e.kind)]
