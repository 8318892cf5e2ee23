"""What `doctor` and `health` find of the forums."""

from collections.abc import Iterator

from sqlalchemy import Connection

from gateway.admin.findings import Finding, printable
from gateway.app import App
from gateway.channels.forum.accounts import Account, accounts_of
from gateway.channels.forum.alerts import advice_on, label_of, obstacle_of
from gateway.channels.forum.outcomes import Failed, Failure
from gateway.channels.forum.sessions import ForumSession, forum_session
from gateway.settings.forums import Forum
from gateway.storage import campaigns, forum_posts, forum_states

_OF_READERS_ONLY = ("no_content", "message_captcha", "no_messages", "full_inbox")


def check_forums(app: App, *, retries_login: bool = False) -> Iterator[Finding]:
    """Logs in and looks, and posts nothing."""
    with app.database.reading() as connection:
        unknown = [forum.campaign for forum in app.settings.forums if not campaigns.by_slug(connection, forum.campaign)]
    for slug in unknown:
        yield Finding("note", "forums", f"There is no campaign {slug!r} yet. Check campaign under [[forums]].")
    for account in accounts_of(app):
        yield from _check_account(app, account, retries_login)


def _check_account(app: App, account: Account, retries_login: bool) -> list[Finding]:
    with forum_session(app, account, patience_seconds=30) as session:
        if session is None:
            return [Finding("note", "forum", f"{label_of(account.first)} is being used just now. Run `doctor` again.")]
        if retries_login:
            session.login.refused = ""
        return [finding for forum in account.entries.values() for finding in _check_entry(session, forum)]


def _check_entry(session: ForumSession, forum: Forum) -> Iterator[Finding]:
    where = f"{label_of(forum)}, for {forum.campaign}"
    try:
        with session.writer(forum) as writer:
            failures: list[Failure] = [*writer.check()]
    except Failed as failed:
        failures = [failed.outcome]
    failures = [one for one in failures if forum.orders or obstacle_of(one) not in _OF_READERS_ONLY]
    for failure in failures:
        session.remember(forum, failure)
        yield _fault(session.app, forum, f"{where}: {failure.why}", obstacle_of(failure))
    if not failures:
        yield Finding("ok", "forum", f"{where}: Fieldpost can {'read and ' if forum.orders else ''}post there.")


def faults_of_forums(app: App, connection: Connection) -> Iterator[Finding]:
    """As the last poll and the last post found them."""
    stopped = forum_posts.meeting_obstacles(connection)
    for account in accounts_of(app):
        for forum in account.with_orders:
            if feed := next((one for one in forum_states.feeds_of(connection, forum) if one.failing_since), None):
                words = f"{label_of(forum)} could not be read since {feed.failing_since:%F %R %Z}. {feed.why}"
                yield _fault(app, forum, words, feed.obstacle)
        met = {post.obstacle: entry for post in stopped if (entry := account.entry_for(post))}
        for obstacle, forum in met.items():
            yield _fault(app, forum, f"Posts to {label_of(forum)} have stopped.", obstacle)


def _fault(app: App, forum: Forum, words: str, obstacle: str) -> Finding:
    safe = printable(words)[:500]
    advice = advice_on(app, forum, obstacle).replace("«", "`").replace("»", "`")
    return Finding("FAULT", "forum", f"{safe}\n{advice}".strip())
