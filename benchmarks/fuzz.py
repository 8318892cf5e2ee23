"""Coverage-guided fuzzing of our own parsers: `python -m benchmarks.fuzz TARGET [libFuzzer's options]`.

It stops at an exception, at 5 seconds for one input or at 300 MB, and writes that input to the current folder.
"""

import sys
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["parser"]):
    from benchmarks import hostile_mails as mails
    from engine.rulesets import every_order
    from gateway.identity import Identity
    from gateway.messages import ReplyContext
    from gateway.orders.interpretation import situation_of
    from gateway.orders.request import Request, Requester
    from gateway.orders.transaction import game_transaction
    from parser.decoding import decode_text
    from parser.english.interpreter.lexicon import senses
    from parser.english.interpreter.situation import Situation
    from parser.mail.fields import decode_base64, decode_words
    from parser.mail.fingerprints import fingerprints_of, packed
    from parser.mail.reader import read_mail
    from parser.orders.echoes import find_echo
    from parser.orders.posts import script_of_post
    from parser.orders.script import script_of_mail, script_of_text
    from parser.posts.reader import read_post
    from parser.rosters.model import UnreadableList
    from parser.rosters.reader import read_roster
    from parser.understanding.outcome import understand
    from tests.support.club import Club, address_of
    from tests.support.publishing import open_hex_war, open_war

HEAD = b"From: Ann <ann@players.example>\r\nSubject: Re: =?utf-8?q?Battle_3?=\r\n"
STRETCHED_BYTES = 20_000
LIST = b"++ Host [350 pts] ++\nHQ: Gear Baron, hammer, 90\n10x Scrappers (60 points)\n  - 2x Axe\nTotal: 350"
QUOTE = b"I won\n\nOn 4 Jan 2027 at 09:15, Bo <bo@players.example> wrote:\n> approve\nFrom: a@b.example\nSent: today"
PAGE = b'<style>.a{display:none}</style><div class="gmail_quote"><p class=a>I &amp; <b>won</b><br><blockquote>x'
POST = b'[quote="a, post:3"]x[/quote]\n[list][*][s]a[/s] @Fieldpost :)[/list][code]I won[/code]\n> b\n```\n~~[c](http://d)~~'
SENTENCES = [
    b"Hi, Pale Court beat me 12-8 on Friday. Spear to Oris please, no wait, scrap that",
    b"Give everyone 10 AP and extend battle 1 by a week, til the 14th",
    b"land 3k on C2 and attack D2 from there with everything if he stays",
    b"I am away until 14 March. Could you tell Dave?\nCheers\nAnn",
]


def stretched(data: bytes) -> bytes:
    """One input in 32 has a slice repeated, since quadratic time never shows in a fuzzer's short inputs."""
    if len(data) < 4 or data[-1] % 32 != 1:
        return data
    start = data[-2] * len(data) // 256
    piece = data[start : start + 1 + data[-3] % 16]
    return data[:start] + piece * (STRETCHED_BYTES // len(piece)) + data[start:-3]


def whole_mail(raw: bytes) -> None:
    mail = read_mail(raw)
    ours = packed(fingerprints_of(" ".join(line.text for line in mail.lines[1:])))
    find_echo(mail, script_of_mail(mail), lambda: [ours])


def post(data: bytes) -> None:
    markup = ("bbcode", "markdown", "discourse")[sum(data[:1]) % 3]
    script_of_post(read_post(decode_text(data[1:]), markup))


def encodings(data: bytes) -> None:
    decode_base64(data)
    decode_words(data.decode(errors="replace")).encode()


def army_list(content: bytes) -> None:
    with suppress(UnreadableList):
        read_roster(content)


@cache
def situations() -> list[Situation]:
    """Of a player and of the referee, with a battle open, under node rules and under hex rules."""
    found = []
    for play in open_war, open_hex_war:
        with (
            tempfile.TemporaryDirectory() as home,
            closing(Club(Path(home))) as club,
            game_transaction(play(club).app) as transaction,
        ):
            for address in map(address_of, ("ann", "ref")):
                requester = Requester(Identity.parse(address), address, "sender", ReplyContext(1), None)
                found.append(situation_of(Request(transaction, requester, requester.context).settled()))
    return found


def sentences(data: bytes) -> None:
    script = script_of_text(decode_text(data[1:]), None)
    for orders in understand(script, situations()[sum(data[:1]) % 4]).choices:
        script_of_text("\n".join(orders))


TARGETS: dict[str, tuple[Callable[[bytes], None], list[bytes]]] = {
    "posts": (post, [bytes([markup]) + POST for markup in range(3)]),
    "mime": (
        whole_mail,
        [
            HEAD + mails.mixed(mails.part(QUOTE), mails.html(PAGE), mails.file(LIST, "a.txt")),
            HEAD + mails.part(b"I=20won \r\nit", "text/plain; format=flowed; name*0*=utf-8''a%20b"),
            b"From: MAILER-DAEMON\r\n\r\nFinal-Recipient: rfc822; a@b.example\r\nAction: failed\r\nStatus: 5.1.1",
        ],
    ),
    "html": (lambda data: whole_mail(HEAD + mails.html(data)), [PAGE, b"<table><tr><td>a<td><pre>b\nc</pre><li>d"]),
    "base64": (encodings, [b"QUJD\r\nQQ==QQ=", b"=?iso-2022-jp?b?GyRCJCIbKEI=?= =?utf-7?q?+AGE-?="]),
    "orders": (
        lambda data: whole_mail(HEAD + mails.part(data)),
        [QUOTE, *(order.example.encode() for order in every_order())],
    ),
    "sentences": (sentences, [b"%d%b" % (who, one) for who in range(4) for one in SENTENCES]),
    "lists": (
        army_list,
        [
            LIST,
            b"Unit;Role;Models;Points\nBoss;HQ;1;90\nTotal;;;90",
            b"Boss\nRole: HQ\nPoints Cost: 90",
            mails.roster(mails.UNIT),
            mails.zipped(mails.roster(mails.UNIT)),
            b'{"roster":{"forces":[{"selections":[{"type":"model","number":2,"costs":[{"name":"pts","value":5}]}]}]}}',
        ],
    ),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"Name one of: {', '.join(TARGETS)}")
    target, seeds = TARGETS[sys.argv[1]]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            (Path(corpus) / str(number)).write_bytes(seed)
        words = Path(corpus) / "words"
        known = [word for word in sorted(senses().words) if word.isascii() and word.isalpha()]
        words.write_text("".join(f'" {word} "\n' for word in known))
        if target is sentences:
            situations()
        caps = [f"-dict={words}"] * (target is sentences) + [
            "-timeout=5",
            "-rss_limit_mb=300",
            "-max_len=1000",
            "-max_total_time=100",
        ]
        atheris.Setup([sys.argv[0], *caps, *sys.argv[2:], corpus], lambda data: target(stretched(data)))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
