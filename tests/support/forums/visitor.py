"""Driving a back end in a test."""

import io
import json
import random
import secrets

import pytest
from PIL import Image

from gateway.channels.forum.backends.factory import open_backend
from gateway.channels.forum.outcomes import Failed
from gateway.channels.forum.protocol import Draft

MEBIBYTE = 2**20


class Visitor:
    """Uses a back end as the channel does, keeping its places and what it has read."""

    def __init__(self, forum, session=None):
        self.forum = forum
        self.backend = open_backend(forum.forum_settings(), session or {}, forum.pace)
        self.ann = forum.add_member("Ann")
        self.places = {"thread": self.backend.end_of_thread(), "inbox": self.backend.end_of_inbox()}
        self.known = {"thread": {}, "inbox": {}}

    def restart(self):
        self.backend.close()
        self.backend = open_backend(self.forum.forum_settings(), as_stored(self.backend.session), self.forum.pace)

    def thread(self):
        return self._all("thread", self.backend.read_thread)

    def inbox(self):
        return self._all("inbox", lambda place, known: self.backend.read_inbox(place, known, [self.ann]))

    def _all(self, what, read):
        posts = []
        while True:
            reading = read(as_stored(self.places[what]), self.known[what])
            posts += reading.posts
            self.places[what] = reading.place
            self.known[what] |= {post.id: post.version for post in reading.posts}
            if reading.is_complete:
                return posts

    def draft(self, text="The campaign goes on, and here is the news.", pictures=None):
        image = "[img]{}[/img]" if self.forum.kind in ("smf", "phpbb") else "![{0}]({0})"
        text = "\n\n".join([text, *map(image.format, pictures or {}), "That is all."])
        return Draft(f"fp-{secrets.token_hex(6)}", "News of the campaign", text, pictures or {})

    def files_of(self, post):
        return {link.name: self.backend.fetch(link, MEBIBYTE) for link in post.files}


def as_stored(value):
    return json.loads(json.dumps(value))


def picture(seed, side=40):
    output = io.BytesIO()
    Image.frombytes("RGB", (side, side), random.Random(seed).randbytes(3 * side * side)).save(output, "PNG")
    return output.getvalue()


def failure_of(call, *arguments):
    with pytest.raises(Failed) as caught:
        call(*arguments)
    return caught.value.outcome
