"""A small war to publish, and ways to look into the mail that it causes."""

from email.message import EmailMessage

from gateway.publishing.files import write_digest
from parser.mail.model import SENTINEL
from parser.mail.reader import read_mail
from parser.orders.script import script_of_mail


def open_war(club, *, top="", first="Rust Host", second="Pale Court"):
    """Ann's army attacks Bo's at the ford, in battle 1."""
    club.create(top=top)
    club.enlist("ann", first, "Spear")
    club.enlist("bo", second, "Veil")
    club.does("ref", "start")
    club.does("bo", "move Veil to Ford")
    club.does("ann", "move Spear to Ford")
    return club


def open_hex_war(club):
    """Both armies land on Aster, and in turn 2 Ann's attacks Bo's."""
    club.create("twins")
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start")
    first, second = (fleet["name"] for fleet in club.state["fleets"])
    club.does("ann", f"land 3000 from {first} on C2")
    club.does("bo", f"land 2000 from {second} on D2")
    club.wait(days=4)
    club.does("ann", "attack D2 from C2 with 2000")
    club.wait(days=2, hours=1)
    club.does("bo", "stand")
    club.wait(hours=1)
    return club


def digest_of(club, format="text", edition=None):
    """The files that `fieldpost digest` writes, by name."""
    club.mail()
    paths = write_digest(club.app, club.slug, format, club.home / "out", edition)
    return {path.name: path.read_bytes() for path in paths}


def digest_text(club, edition=None):
    return next(iter(digest_of(club, "text", edition).values())).decode()


def html_of(mail):
    return mail.message.get_body(("html",)).get_content()


def files_of(mail):
    return {part.get_filename(): part.get_payload(decode=True) for part in mail.message.walk() if part.get_filename()}


def orders_in(text, subtype):
    """What would be run if a client sent our words back unquoted, with the sentinel cut off."""
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ann@players.example", "Re: it"
    mail.set_content(text.replace(SENTINEL, ""), subtype=subtype)
    read = read_mail(mail.as_bytes())
    assert any(line.role == "typed" and line.text for line in read.lines)
    return script_of_mail(read).orders
