"""A club that sends through a real SMTP server on loopback, on a held clock that counts as the real one."""

from contextlib import closing
from datetime import timedelta
from uuid import uuid4

from gateway.channels.mail.intake.reception import receive
from gateway.channels.mail.outgoing.sender import Sender
from gateway.service.deadlines import fire_due
from gateway.service.housekeeping import do_chores
from gateway.service.rounds import take_earlier_mail
from gateway.storage.arrivals import Arrival
from tests.support.club import ADDRESS, Received, address_of, compose

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
GMAIL_BLOCK = "Message rejected. See https://support.google.com/mail/answer/69585 for more information."
GMAIL_QUOTA = "You have reached a limit for sending mail. Your message was not sent."
NO_SUCH_USER = "550 5.1.1 The email account that you tried to reach does not exist."


class RelayedClub:
    def __init__(self, club, sink):
        self.club, self.sink = club, sink
        club.app.is_rehearsal = False

    def tick(self, after=timedelta()):
        """As `fieldpost tick` does, but drawing nothing."""
        app = self.club.app
        self.club.now += after
        take_earlier_mail(app)
        fire_due(app)
        with closing(Sender(app)) as sender:
            sender.send_ready()
            do_chores(app)
            sender.send_ready()

    def run(self, lasting, every=12 * HOUR):
        until = self.club.now + lasting
        while self.club.now < until:
            self.tick(min(every, until - self.club.now))

    def refuse(self, reply, who=None, at="RCPT"):
        self.sink.refuse(reply, at=at, times=10_000, recipient=who and address_of(who))

    def got(self, who, words=""):
        mails = [Received(mail.raw) for mail in self.sink.messages if mail.recipient == address_of(who)]
        return [mail for mail in mails if words in mail.subject or words in mail.text]

    def take(self, raw, envelope_sender=None):
        receive(self.club.app, Arrival(raw, envelope_sender, ADDRESS, None, "smtp"))
        self.tick()

    def reply(self, who, text, answering=None):
        self.take(compose(who, text, answering=answering or self.got(who)[-1]))

    def bounce(self, mail, words, status="5.0.0"):
        self.take(bounce_of(mail.to, mail.raw, words, status), envelope_sender="")


def bounce_of(address, returned, words, status="5.0.0", html=""):
    """A report as RFC 3464 has it, from our own provider."""
    head = (
        f"From: Mail Delivery Subsystem <mailer-daemon@provider.example>\nTo: {ADDRESS}\n"
        f"Subject: Delivery Status Notification (Failure)\nMessage-ID: <{uuid4().hex}@provider.example>\n"
        + ("" if html else f"X-Failed-Recipients: {address}\n")
        + 'Content-Type: multipart/report; report-type=delivery-status; boundary="report"\n\n'
        f"--report\nContent-Type: text/plain\n\nYour message to {address} was not delivered.\n\n{words}\n"
        + (f"--report\nContent-Type: text/html\n\n{html}\n" if html else "")
        + "--report\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; provider.example\n\n"
        f"Final-Recipient: rfc822; {address}\nAction: failed\nStatus: {status}\nDiagnostic-Code: smtp; {words}\n\n"
        "--report\nContent-Type: message/rfc822\n\n"
    )
    return head.replace("\n", "\r\n").encode() + returned + b"\r\n--report--\r\n"
