"""Reply keys. A key is a signed note of what a mail was about, so checking one needs no table of keys."""

import base64
import hmac
import re
from collections.abc import Iterable

import msgspec

from engine.core.events import ReplyTopic
from gateway.identity import Person
from gateway.messages import ReplyContext

KEY = re.compile(r"fp[a-z2-7]{20,60}", re.IGNORECASE)
UNSUBSCRIBE = re.compile(r"unfollow (\S+) (fu[a-z2-7]{16})")

_SIGNATURE_BYTES = 10
_MOST_KEYS_TRIED = 20
_NOTE = msgspec.msgpack.Decoder(tuple[int | None, int | None, int | None, str | None, int | None])


class Keyring:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret

    def key(self, person: Person, context: ReplyContext) -> str:
        fields = context.campaign, context.about.battle, context.about.seen, context.about.place, context.hold
        note = msgspec.msgpack.encode(fields)
        return "fp" + _text(self._sign(f"key {person.id} {person.key_generation}", note) + note)

    def context_in(self, texts: Iterable[str], person: Person) -> ReplyContext | None:
        """What the first key that is this person's says."""
        keys = dict.fromkeys(key.lower() for text in texts for key in KEY.findall(text))
        for key in list(keys)[:_MOST_KEYS_TRIED]:
            try:
                note = base64.b32decode(key[2:] + "=" * (-len(key[2:]) % 8), casefold=True)[_SIGNATURE_BYTES:]
                campaign, battle, seen, place, hold = _NOTE.decode(note)
            except (ValueError, msgspec.DecodeError):
                continue
            context = ReplyContext(campaign, ReplyTopic(battle, seen, place), hold)
            if hmac.compare_digest(key, self.key(person, context)):
                return context
        return None

    def unsubscribe_subject(self, person: str, slug: str) -> str:
        """It can stop one digest and do nothing else, so a digest may carry it."""
        return f"unfollow {slug} fu{_text(self._sign(f'unfollow {person}', slug.encode()))}"

    def _sign(self, purpose: str, note: bytes) -> bytes:
        return hmac.digest(self._secret, purpose.encode(errors="replace") + b"\n" + note, "sha256")[:_SIGNATURE_BYTES]


def without_keys(text: str) -> str:
    return KEY.sub("[key]", text)


def _text(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()  # a mail server may change an address's case
