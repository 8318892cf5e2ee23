"""Discord, by its REST API alone: a bot that reads and writes, or a webhook that only posts."""

from gateway.channels.forum.backends.discord.bot import DiscordBackend
from gateway.channels.forum.backends.discord.webhook import DiscordWebhook

__all__ = ["DiscordBackend", "DiscordWebhook"]
