"""Referees who each give one campaign numbered orders by one way, and who keep the answers that they are given."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime

import httpx

from tests.support.load import by_smtp, numbered_order, numbers_in, order_text
from tests.support.loopback import wait_until
from tests.support.site import LINK, Visitor


class Sender:
    def __init__(self, slug):
        self.slug = slug
        self.sent = []  # once acknowledged
        self.again = 0  # how many times something was sent again

    def send(self, number):
        raise NotImplementedError

    def answers(self):
        """For each order's number, the different messages that have answered it."""
        raise NotImplementedError


class _Mailer(Sender):
    def __init__(self, slug, prompt, sink):
        super().__init__(slug)
        self._prompt, self._sink = prompt, sink
        self._answers, self._seen = defaultdict(set), 0

    def answers(self):
        for mail in self._sink.messages[self._seen :]:
            self._seen += 1
            if order := re.search(rb"\nIn-Reply-To: <order\.(\d+)@", mail.raw):
                self._answers[int(order[1])].add(re.search(rb"\nMessage-ID: (\S+)", mail.raw)[1])
        return self._answers


class SmtpSender(_Mailer):
    way = "SMTP"

    def __init__(self, slug, prompt, sink, ports):
        super().__init__(slug, prompt, sink)
        self._send = by_smtp(*ports)

    def send(self, number):
        self._send(self.slug, number, numbered_order(self.slug, number, self._prompt))


class ImapSender(_Mailer):
    way = "IMAP"

    def __init__(self, slug, prompt, sink, mailbox):
        super().__init__(slug, prompt, sink)
        self._mailbox = mailbox

    def send(self, number):
        raw = numbered_order(self.slug, number, self._prompt)
        self._mailbox.append(raw, datetime.now(UTC))
        if number % 10 == 0:  # now and then a sender's server delivers twice
            self._mailbox.append(raw, datetime.now(UTC))


class _Member(Sender):
    def __init__(self, slug, forum, member):
        super().__init__(slug)
        self._forum, self._member = forum, member
        self._answers, self._seen = defaultdict(set), 0

    def answers(self):
        for post in self._ours()[self._seen :]:
            self._seen += 1
            for number in numbers_in(post.text):
                self._answers[number].add(post.id)
        return self._answers


class PostSender(_Member):
    way = "Post"

    def send(self, number):
        self._forum.post_as(self._member, order_text(number))

    def _ours(self):
        return self._forum.our_posts


class MessageSender(_Member):
    way = "Private message"

    def send(self, number):
        with self._forum.lock:
            self._forum.message_from(self._member, order_text(number))

    def _ours(self):
        return self._forum.messages_to(self._member)


class FormSender(Sender):
    """As a browser's user does: they send the form again if no page comes, and reload one that says that it waits."""

    way = "Form"

    def __init__(self, slug, club, who, port):
        super().__init__(slug)
        self._link = httpx.URL(LINK.search(club.does(who, "sign in"))[0]).path
        self._visitor, self._page = Visitor(f"http://127.0.0.1:{port}"), None
        self._answers = {}

    def sign_in(self):
        """Before the first kill, since a link works only once."""
        self._until_shown(lambda: self._visitor.open(self._link)).press("Sign in")
        self._page = self._visitor.open(f"/referee/{self.slug}")

    def send(self, number):
        self._page = self._until_shown(self._page.filled("Send", words=order_text(number)))
        while self._page.waits:
            self._page = self._until_shown(self._page.reload)
        if numbers_in(self._page.answer) == {number}:
            self._answers[number] = {self._page.ticket}

    def answers(self):
        return self._answers

    def _until_shown(self, ask):
        def shown():
            try:
                with suppress(httpx.ConnectError):
                    return ask()
            except httpx.TransportError:
                self.again += 1

        page = wait_until(shown, seconds=300, pause=0.1)
        assert page.status == 200, page
        return page
