"""The shape of fieldpost.toml, with every default. docs/settings.md describes each key."""

import re
from typing import Annotated, Literal

from msgspec import Meta, field
from msgspec.structs import force_setattr

from gateway.settings.forums import Forum, check_forums
from gateway.settings.providers import PROVIDERS, ProviderName
from gateway.settings.tables import Count, Port, Table, Text, check_url

FILE_NAME = "fieldpost.toml"
TOKEN_FILE = "oauth-token.json"
MEBIBYTE = 1024 * 1024
Security = Literal["tls", "starttls", "none"]
PostFormat = Literal["smf", "phpbb", "mybb", "xenforo", "markdown", "discord"]

_ADDRESS = re.compile(r"[a-z0-9!#$%&'*+/=?^_`{|}~.-]+@[a-z0-9-]+(\.[a-z0-9-]+)*")
_MEMBER = re.compile(r"(?!mail:)[a-z][a-z0-9]{0,19}:[0-9]{1,20}")


def checked_address(key: str, text: str) -> str:
    """The address in lower case, or a ValueError that names the key."""
    address = text.strip().lower()
    if not _ADDRESS.fullmatch(address):
        raise ValueError(f"{key} must be a bare mail address such as orders@club.example, not {text!r}.")
    return address


def checked_identity(key: str, text: str) -> str:
    """As `checked_address`, but a forum's member will do."""
    if _MEMBER.fullmatch(member := text.strip().lower()):
        return member
    try:
        return checked_address(key, text)
    except ValueError as error:
        raise ValueError(f"{error} A forum's member is written with their id, as smf:12.") from None


def _check_host(host: str) -> None:
    if re.search(r"[\s/@]|^[^:]*:\d+$", host):
        raise ValueError("host must be only the server's name, such as mail.club.example. The port has its own key.")


class Smtp(Table, frozen=True):
    host: Text = "127.0.0.1"
    port: Port = 8025
    enabled: bool = True
    protocol: Literal["smtp", "lmtp"] = "smtp"
    certificate_file: str | None = None
    key_file: str | None = None
    max_connections: Count = 100
    timeout_seconds: Annotated[float, Meta(gt=0)] = 300

    def __post_init__(self) -> None:
        _check_host(self.host)
        if self.key_file and not self.certificate_file:
            raise ValueError("key_file needs a certificate_file. Add it, or remove key_file.")


class Account(Table, frozen=True):
    """A login at someone else's mail server."""

    host: Text
    port: Port = 0
    security: Security = "tls"
    user: str = ""
    password: str = ""
    ca_file: str | None = None
    timeout_seconds: Annotated[float, Meta(gt=0)] = 60

    def __post_init__(self) -> None:
        _check_host(self.host)


class Imap(Account, frozen=True):
    port: Port = 993
    folder: Text = "INBOX"
    read_junk: bool = True
    poll_seconds: Annotated[float, Meta(gt=0)] = 60


class Outbound(Account, frozen=True):
    port: Port = 587
    security: Security = "starttls"
    sends_per_day: Count | None = None
    game_mail_percent: Annotated[int, Meta(ge=0, le=100)] = 25


class OAuth(Table, frozen=True):
    provider: Literal["gmail", "microsoft"] | None = None
    client_id: str = ""
    client_secret: str = ""
    refresh_token: str = ""
    authorize_url: str = ""
    token_url: str = ""
    scope: str = ""
    redirect_port: Port = 0

    def __post_init__(self) -> None:
        provider: ProviderName | None = self.provider
        for key, preset in (PROVIDERS[provider].oauth if provider else {}).items():
            force_setattr(self, key, getattr(self, key) or preset)
        if not self.token_url:
            raise ValueError('Add provider = "gmail" or "microsoft", or give authorize_url and token_url.')
        check_url("token_url", self.token_url)
        check_url("authorize_url", self.authorize_url or None)


class Dkim(Table, frozen=True):
    verify: bool = True
    selector: str | None = None
    private_key_file: str | None = None

    def __post_init__(self) -> None:
        if bool(self.selector) != bool(self.private_key_file):
            raise ValueError("Signing needs both selector and private_key_file. Give both, or neither.")


class Limits(Table, frozen=True):
    mail_bytes: Count = 25 * MEBIBYTE
    mime_depth: Count = 20
    mime_parts: Count = 200
    text_bytes: Count = 2 * MEBIBYTE
    orders_per_mail: Count = 200
    name_length: Count = 80
    list_bytes: Count = 20 * MEBIBYTE
    photos_per_mail: Count = 6
    photo_bytes: Count = 15 * MEBIBYTE
    photo_pixels: Count = 50_000_000
    photos_per_army: Count = 200
    mails_per_sender_per_hour: Count = 60
    unproven_replies_per_sender_per_hour: Count = 10
    unproven_replies_per_thread_per_day: Count = 5
    unproven_replies_per_hour: Count = 100
    bounces_to_suspend: Count = 3
    hold_days: Count = 3
    passed_messages_per_day: Count = 20
    story_characters_per_digest: Count = 200_000
    third_party_mails_per_day: Count = 5
    sign_in_links_per_hour: Count = 5
    forms_per_person_per_hour: Count = 300
    held_bytes: Count = 10 * MEBIBYTE
    waiting_bytes: Count = 50 * MEBIBYTE
    strangers_bytes_per_day: Count = 2 * MEBIBYTE


class Retention(Table, frozen=True):
    mail_days: Count = 30
    state_days: Count = 60
    daily_backups: Annotated[int, Meta(ge=0)] = 7


class Monitor(Table, frozen=True):
    ping_url: str | None = None
    silent_minutes: Count = 60

    def __post_init__(self) -> None:
        check_url("ping_url", self.ping_url)


class Board(Table, frozen=True):
    folder: str | None = None
    url: str | None = None

    def __post_init__(self) -> None:
        check_url("url", self.url)


class Web(Table, frozen=True):
    host: Text = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535)] = 8080
    url: str | None = None
    link_minutes: Annotated[int, Meta(ge=1, le=10_080)] = 60
    session_days: Annotated[int, Meta(ge=1, le=400)] = 30

    def __post_init__(self) -> None:
        _check_host(self.host)
        if self.url is not None and not re.fullmatch(
            r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?[\w./~-]*", self.url, re.A
        ):
            raise ValueError("url must be the site's public address, such as https://war.club.example.")
        force_setattr(self, "url", self.url and self.url.rstrip("/"))

    @property
    def local_url(self) -> str:
        return local_url(self.host, self.port)


def local_url(host: str, port: int) -> str:
    """Where a browser on this computer finds what listens there."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


class Settings(Table, frozen=True):
    address: str  # empty in a home that has only forums
    name: Text = "Fieldpost"
    database: Text = "sqlite:///fieldpost.db"
    plus_addressing: bool = True
    creators: list[str] = field(default_factory=list)
    font: str | None = None
    smtp: Smtp = field(default_factory=Smtp)
    imap: Imap | None = None
    outbound: Outbound | None = None
    oauth: OAuth | None = None
    dkim: Dkim = field(default_factory=Dkim)
    limits: Limits = field(default_factory=Limits)
    retention: Retention = field(default_factory=Retention)
    monitor: Monitor = field(default_factory=Monitor)
    board: Board = field(default_factory=Board)
    web: Web | None = None
    post_limits: dict[PostFormat, Annotated[int, Meta(ge=500)]] = field(default_factory=dict)
    forums: list[Forum] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.address or not self.forums_by_channel:
            force_setattr(self, "address", checked_address("address", self.address))
        elif self.imap or self.outbound or self.oauth or self.dkim.selector:
            raise ValueError("address is missing. Give it, or remove [imap], [outbound], [oauth] and [dkim].")
        else:
            force_setattr(self, "smtp", Smtp(enabled=False))
        if any(forum.channel in ("mail", "web") for forum in self.forums):
            raise ValueError('A forum cannot have the name "mail" or "web". Choose another.')
        force_setattr(self, "creators", [checked_identity("Each of creators", creator) for creator in self.creators])
        check_forums(self.forums)
        if not re.match(r"sqlite(\+\w+)?:///|postgresql(\+\w+)?://", self.database):
            raise ValueError('database must be like "sqlite:///fieldpost.db" or "postgresql://user@host/name".')

    @property
    def forums_by_channel(self) -> dict[str, Forum]:
        """Those whose members can play. Several campaigns may have threads on one."""
        return {forum.channel: forum for forum in self.forums if forum.orders}

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    def is_ours(self, address: str) -> bool:
        """Whether this is our address, in any letter case, with or without a +tag."""
        local, _, domain = address.strip().lower().rpartition("@")
        ours = self.address.rpartition("@")[0]
        return bool(self.address) and domain == self.domain and (local == ours or local.startswith(f"{ours}+"))

    def is_postmaster(self, address: str) -> bool:
        return address.strip().lower() in ("postmaster", f"postmaster@{self.domain}")
