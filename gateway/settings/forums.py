"""The [[forums]] entries of fieldpost.toml."""

from itertools import combinations
from typing import Annotated

from msgspec import Meta
from msgspec.structs import force_setattr

from gateway.settings.tables import Count, Table, Text, check_url


class _Forum(Table, frozen=True, kw_only=True, tag_field="kind"):
    campaign: Text
    orders: bool = False
    news: bool | None = None
    name: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9]{0,19}$")] | None = None
    moved_from: str | None = None
    poll_seconds: Annotated[float, Meta(gt=0)] = 60
    wait_hours: Annotated[float, Meta(ge=0)] = 48

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def channel(self) -> str:
        """What its members' identities begin with, as in smf:12."""
        return self.name or self.kind

    @property
    def format(self) -> str:
        """The dialect of its posts."""
        return "markdown" if self.kind == "discourse" else self.kind

    @property
    def has_news(self) -> bool:
        """Whether its thread gets pairings, results and a standing post, beside the digests."""
        return self.orders if self.news is None else self.news

    @property
    def site(self) -> str:
        """Within which a member's id means one person."""
        return site_at(self.address) or self.kind

    @property
    def address(self) -> str:
        """Its `url`. Discord has none."""
        return getattr(self, "url", "")

    @property
    def login(self) -> str:
        """Our own member's name there. A Discord bot's is not in the settings."""
        return getattr(self, "username", "")

    @property
    def thread(self) -> str:
        return str(getattr(self, "topic_id", None) or getattr(self, "channel_id", ""))


def site_at(url: str) -> str:
    return url.partition("://")[2].lower().removeprefix("www.").rstrip("/").removesuffix("/index.php")


class Discord(_Forum, frozen=True, kw_only=True, tag="discord"):
    webhook_url: str | None = None
    bot_token: str = ""
    channel_id: str | int = ""
    api_url: str = "https://discord.com/api/v10"

    def __post_init__(self) -> None:
        check_url("webhook_url", self.webhook_url)
        check_url("api_url", self.api_url)
        force_setattr(self, "channel_id", str(self.channel_id).strip())
        if bool(self.webhook_url) == bool(self.bot_token):
            raise ValueError("Give either webhook_url, only to post, or bot_token and channel_id.")
        if self.bot_token and not str(self.channel_id).isdecimal():
            raise ValueError('bot_token needs a channel_id such as "123456789012345678". Copy it from the channel.')
        if self.orders and not self.bot_token:
            raise ValueError("A webhook cannot read. For orders = true, give bot_token and channel_id instead.")
        if self.news and not self.bot_token:
            raise ValueError("A webhook posts digests only. For news = true, give bot_token and channel_id instead.")


class Discourse(_Forum, frozen=True, kw_only=True, tag="discourse"):
    url: str
    api_key: Text
    username: Text
    topic_id: Count | None = None
    category: Count | None = None

    def __post_init__(self) -> None:
        check_url("url", self.url)
        if (self.topic_id is None) == (self.category is None):
            raise ValueError("Give either topic_id, to reply in one topic, or category, for a new topic each time.")
        if self.orders and self.topic_id is None:
            raise ValueError("Orders are read from one topic. For orders = true, give topic_id instead of category.")
        if self.news and self.topic_id is None:
            raise ValueError("News is posted in one topic. For news = true, give topic_id instead of category.")


class BulletinBoard(_Forum, frozen=True, kw_only=True):
    """A forum with no interface for programs, which is used through its pages as a member would."""

    url: str
    username: Text
    password: Text
    topic_id: Count

    def __post_init__(self) -> None:
        check_url("url", self.url)


class Smf(BulletinBoard, frozen=True, kw_only=True, tag="smf"):
    pass


class PhpBB(BulletinBoard, frozen=True, kw_only=True, tag="phpbb"):
    pass


Forum = Discord | Discourse | Smf | PhpBB


def check_forums(forums: list[Forum]) -> None:
    for one, other in combinations((forum for forum in forums if forum.orders), 2):
        if one.channel == other.channel and (one.kind, one.site) != (other.kind, other.site):
            raise ValueError(
                f"Two forums that take orders are both called {one.channel}, so their members would be mixed up. "
                'Give the newer one a name of its own, such as name = "league".'
            )
        if one.site == other.site and one.channel != other.channel:
            raise ValueError(f"The entries for {one.site} that take orders must have the same name.")
        logins = {forum.bot_token if isinstance(forum, Discord) else forum.login for forum in (one, other)}
        if one.site == other.site and len(logins) > 1:
            raise ValueError(f"The entries for {one.site} that take orders must log in as the same member.")
        if (one.site, one.thread) == (other.site, other.thread):
            raise ValueError(f"Thread {one.thread} takes orders twice. Give each campaign a thread of its own.")
