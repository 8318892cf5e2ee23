"""Reply keys. A key is a signed note of what a mail was about, so only one that is revoked needs storing."""

import base64
import hmac
import re
from collections.abc import Iterable
from functools import lru_cache

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from engine.core.events import ReplyTopic
from gateway.identity import Person
from gateway.messages import ReplyContext
from gateway.storage import people
from parser.mail.model import Mail

KEY = re.compile(r"fp[a-z2-7]{20,60}", re.IGNORECASE)
UNSUBSCRIBE = re.compile(r"unfollow (\S+) (fu[a-z2-7]{16})")
DIGEST_ID = re.compile(r"<digest\.([a-z0-9-]+)\.")
"""A digest has no key, so its Message-ID says which campaign a reply to it is for."""

_SIGNATURE_BYTES = 10
_MOST_KEYS_TRIED = 200  # a long thread quotes one for each mail


class _Note(msgspec.Struct, array_like=True):
    campaign: int | None
    battle: int | None
    seen: int | None
    place: str | None
    hold: int | None
    serial: int = 0  # from here on, fields at the end are left out while they are empty
    is_answer: bool = False
    passed: int | None = None
    step: int | None = None


_NOTE = msgspec.msgpack.Decoder(_Note)


class Keyring:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret

    def key(self, person: Person, context: ReplyContext) -> str:
        fields = context.campaign, context.about.battle, context.about.seen, context.about.place, context.hold
        later = [person.key_serial, context.is_answer, context.passed, context.step]
        while later and not later[-1]:
            later.pop()
        return self._key(person, msgspec.msgpack.encode((*fields, *later)))

    def keys_in(self, texts: Iterable[str], person: Person) -> dict[str, ReplyContext]:
        """This person's keys, in order, with what each says. They may have been revoked singly: see `live_keys`."""
        found = {}
        for key in list(dict.fromkeys(key.lower() for text in texts for key in KEY.findall(text)))[:_MOST_KEYS_TRIED]:
            try:
                packed = base64.b32decode(key[2:] + "=" * (-len(key[2:]) % 8), casefold=True)[_SIGNATURE_BYTES:]
                note = _NOTE.decode(packed)
            except (ValueError, msgspec.DecodeError):
                continue
            if hmac.compare_digest(key, self._key(person, packed)):
                about = ReplyTopic(note.battle, note.seen, note.place)
                found[key] = ReplyContext(note.campaign, about, note.hold, note.is_answer, note.passed, note.step)
        return found

    def _key(self, person: Person, note: bytes) -> str:
        return "fp" + _text(self._sign(f"key {person.id} {person.key_generation}", note) + note)

    def unsubscribe_subject(self, person: str, slug: str) -> str:
        """It can stop one digest and do nothing else, so a digest may carry it."""
        return f"unfollow {slug} fu{_text(self._sign(f'unfollow {person}', slug.encode()))}"

    def _sign(self, purpose: str, note: bytes) -> bytes:
        signer = _signer(self._secret).copy()
        signer.update(purpose.encode(errors="replace") + b"\n" + note)
        return signer.digest()[:_SIGNATURE_BYTES]


@lru_cache(maxsize=1)  # setting one up costs several times as much as signing
def _signer(secret: bytes) -> hmac.HMAC:
    return hmac.new(secret, digestmod="sha256")


def live_keys(secret: bytes, connection: Connection, texts: Iterable[str], person: Person) -> dict[str, ReplyContext]:
    """The keys that prove this person, in order, with what each says."""
    keys = Keyring(secret).keys_in(texts, person)
    revoked = people.revoked_among(connection, person, keys)
    return {key: context for key, context in keys.items() if key not in revoked}


def without_keys(text: str) -> str:
    return KEY.sub("[key]", text)


def blank_keys(mail: Mail) -> None:
    """A key that was pasted among the orders must not reach a rival, or the journal."""
    mail.lines, mail.attached_lines = (
        [replace(line, text=without_keys(line.text)) if KEY.search(line.text) else line for line in lines]
        for lines in (mail.lines, mail.attached_lines)
    )


def _text(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()  # a mail server may change an address's case
