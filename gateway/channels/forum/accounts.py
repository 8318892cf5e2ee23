"""Our account on a forum, which may serve the threads of several campaigns."""

import hmac
from dataclasses import dataclass

from gateway.app import App
from gateway.publishing.forum_parts import forums_of
from gateway.settings.forums import BulletinBoard, Discord, Forum
from gateway.storage.forum_posts import QueuedPost


@dataclass(frozen=True)
class Account:
    name: str  # of its row in `forum_states`
    entries: dict[tuple[str, str], Forum]  # by their campaign's slug, and their name within it

    @property
    def first(self) -> Forum:
        return next(iter(self.entries.values()))

    @property
    def with_orders(self) -> list[Forum]:
        return [forum for forum in self.entries.values() if forum.orders]

    def entry_for(self, post: QueuedPost) -> Forum | None:
        if post.slug is not None:
            return self.entries.get((post.slug, post.queue.forum))
        return next((forum for forum in self.with_orders if forum.channel == post.queue.forum), None)


def accounts_of(app: App) -> list[Account]:
    accounts: dict[str, Account] = {}
    for slug in dict.fromkeys(forum.campaign.lower() for forum in app.settings.forums):
        for name, forum in forums_of(app.settings, slug).items():
            login = secret_of(forum) if isinstance(forum, Discord) else forum.username
            key = f"login {forum.kind} {signature(app, f'{forum.site} {login}')}"
            accounts.setdefault(key, Account(key, {})).entries[slug, name] = forum
    return list(accounts.values())


def secret_of(forum: Forum) -> str:
    if isinstance(forum, Discord):
        return forum.webhook_url or forum.bot_token
    return forum.password if isinstance(forum, BulletinBoard) else forum.api_key


def signature(app: App, secret: str) -> str:
    """Stands for a secret where that may not be stored."""
    return hmac.digest(app.secret, f"forum {secret}".encode(), "sha256").hex()[:16]
