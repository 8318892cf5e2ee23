"""Where a campaign takes its orders, as a newcomer is told."""

from digests.editions.joining import Channels, Thread, joining_of
from engine.core.state import AnyCampaign
from gateway.app import App
from gateway.settings.forums import Discourse, Forum, PhpBB, Smf


def channels_of(app: App, slug: str) -> Channels:
    read = (forum for forum in app.settings.forums if forum.orders and forum.campaign.lower() == slug)
    return Channels(bool(app.settings.address), tuple(Thread(forum.kind, _thread_url(forum)) for forum in read))


def how_to_join(app: App, campaign: AnyCampaign, *, in_thread: bool = False) -> str:
    """One paragraph of plain text: the status, the dates, whether there is room, and what to do."""
    joining = joining_of(campaign, channels_of(app, campaign.setup.slug))
    context = {"rules": campaign.setup.rules, "zone": campaign.zone, "joining": joining, "in_thread": in_thread}
    return app.wording.phrase("joining", "how_to_join", context)


def _thread_url(forum: Forum) -> str | None:
    """A Discord channel's address needs the id of its server, which the settings do not give."""
    match forum:
        case Smf():
            return f"{forum.url.rstrip('/').removesuffix('/index.php')}/index.php?topic={forum.topic_id}.0"
        case PhpBB():
            return f"{forum.url.rstrip('/').removesuffix('/index.php')}/viewtopic.php?t={forum.topic_id}"
        case Discourse():
            return f"{forum.url.rstrip('/')}/t/{forum.topic_id}"
    return None
