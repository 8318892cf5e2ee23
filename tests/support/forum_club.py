"""A club whose campaign has a thread on a stand-in forum. Both run on the club's clock."""

import shutil
from copy import deepcopy
from datetime import timedelta
from functools import cache

from gateway.channels.forum.backends import pace
from gateway.publishing import pictures
from gateway.service.deadlines import fire_due
from gateway.service.rounds import read_forums, send_everything, take_earlier_mail
from parser.posts.reader import read_post
from tests.support.club import ROSTER, Club
from tests.support.forums.direct import DirectBackend
from tests.support.photos import small_png


@cache
def _words_of(text, markup):
    return "\n".join(line.text for line in read_post(text, markup, ()).lines).replace("\u00a0", " ")


class Shown(str):
    """What a reader sees of a post of ours, with the post itself as `post`."""

    def __new__(cls, post, kind):
        markup = "bbcode" if kind in ("smf", "phpbb") else "markdown"
        shown = super().__new__(cls, _words_of(post.text, markup))
        shown.post = post
        return shown


class ForumClub:
    """Members are short names, as mail players are: "cy" is shown as Cy."""

    def __init__(self, make_club, forum, monkeypatch, *, settings="", draws=False, direct=False, **entry):
        self.forum, self.members, self.faults, self.is_direct = forum, {}, [], direct
        self.club = club = make_club(f"{settings}\n{forum.settings_toml(entry.pop('campaign', 'ford'), **entry)}")
        forum.clock.source = lambda: club.now.timestamp()
        forum.thread[0].made = club.now.timestamp() - 3600
        club.app.stand_in_forum = DirectBackend(forum) if direct else None
        monkeypatch.setattr(
            pace, "REAL_TIME", pace.Pace(forum.clock.now, lambda seconds: self.pass_time(seconds=seconds))
        )
        if not draws:
            monkeypatch.setattr(pictures, "draw", lambda subject, *_: small_png(hash(repr(subject))))

    def pass_time(self, **duration):
        self.club.now += timedelta(**duration)

    def id(self, who):
        if who not in self.members:
            self.members[who] = self.forum.add_member(who.title())
        return self.members[who]

    def identity(self, who):
        return f"{self.forum.kind}:{self.id(who)}"

    def tick(self, **later):
        """Gives our new posts in the thread, but for the standing one."""
        app, before = self.club.app, {post.id for post in self.forum.our_posts}
        self.pass_time(**later or {"minutes": 1})
        self.faults = read_forums(app)
        take_earlier_mail(app)
        fire_due(app)
        send_everything(app)
        return [shown for shown in self.thread if shown.post.id not in before and "how things stand" not in shown]

    def posts(self, who, text, **options):
        self.pass_time(seconds=5)
        return self.forum.post_as(self.id(who), text, **options)

    def says(self, who, text, **options):
        """Post, and give what we answer in the thread: empty if nothing."""
        self.posts(who, text, **options)
        return "\n".join(self.tick())

    def writes(self, who, text):
        """Send us a private message, and give our answer."""
        self.pass_time(seconds=5)
        before = len(self.inbox(who))
        self.forum.message_from(self.id(who), text)
        self.tick()
        return "\n".join(self.inbox(who)[before:])

    def quoting(self, shown, text=None):
        """As the Quote button of a bulletin board has it."""
        return f"[quote author=Fieldpost link=msg={shown.post.id} date=1]\n{text or shown.post.text}\n[/quote]\n"

    @property
    def thread(self):
        return [Shown(post, self.forum.kind) for post in self.forum.our_posts]

    @property
    def standing(self):
        (post,) = (shown for shown in self.thread if "how things stand" in shown)
        return post

    def inbox(self, who):
        return [Shown(message, self.forum.kind) for message in self.forum.messages_to(self.id(who))]

    def open_war(self, *, battle=True, **campaign):
        """Cy plays Rust Host on the forum, and Bo Pale Court by mail. Cy attacks Bo at the ford, in battle 1."""
        club = self.club.create(**campaign)
        self.tick()
        club.enlist("bo", "Pale Court", "Veil")
        self.says("cy", f"join ford as Rust Host\ncreate force Spear\n{ROSTER}\nend")
        club.does("ref", "start")
        club.does("bo", "move Veil to Ford")
        self.says("cy", "move Spear to Ford") if battle else self.tick()
        return self

    def open_hex_war(self):
        """The first turn's orders step. Cy and Di are on the forum."""
        self.club.create("twins")
        self.tick()
        self.posts("cy", "join twins as Rust Host")
        self.says("di", "join twins as Pale Court")
        self.club.does("ref", "start")
        self.tick()
        return [fleet["name"] for fleet in self.club.state["fleets"]]


class SavedWar:
    """A closed club and what its forum held, from which each test takes a copy. The server stays, with its address."""

    def __init__(self, war):
        self._war = war
        self._machinery = {name: vars(war.forum)[name] for name in ("_server", "lock", "clock", "pace", "_ids")}
        passing = (*self._machinery, "request")
        self._state = deepcopy({name: value for name, value in vars(war.forum).items() if name not in passing})

    def restored(self, home, monkeypatch):
        saved, forum = self._war, self._war.forum
        vars(forum).clear()
        vars(forum).update(deepcopy(self._state) | self._machinery)
        shutil.copytree(saved.club.home, home)
        war = ForumClub(lambda settings: Club(home, settings), forum, monkeypatch, direct=saved.is_direct)
        war.members, war.club.now, war.club.slug = dict(saved.members), saved.club.now, saved.club.slug
        return war
