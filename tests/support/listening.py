"""A club whose mail comes in through the real listener."""

import smtplib
from contextlib import contextmanager
from functools import partial

from gateway.channels.mail.intake.reception import receive
from gateway.channels.mail.transports.listener import start_listener
from gateway.service.rounds import take_earlier_mail
from tests.support.club import ADDRESS
from tests.support.loopback import serving

ANY_PORT = "[smtp]\nport = 0\n"


class ListeningClub:
    def __init__(self, club, port):
        self.club, self._port = club, port

    def store(self, *mails):
        with smtplib.SMTP("127.0.0.1", self._port, "client.example", timeout=30) as client:
            for raw in mails:
                client.sendmail("relay@players.example", ADDRESS, raw)

    def send(self, *mails):
        """Gives the mails that they led to."""
        before = len(self.club.mail())
        self.store(*mails)
        take_earlier_mail(self.club.app)
        return self.club.mail()[before:]


@contextmanager
def listening(club):
    """The club's settings must have ANY_PORT."""
    with serving(lambda: start_listener(club.app.settings, partial(receive, club.app))) as port:
        yield ListeningClub(club, port)
