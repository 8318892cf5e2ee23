"""What each job makes. The slow work is done at once; what is given back only writes to the database."""

from collections.abc import Callable

from msgspec.structs import replace

from digests.editions.compiler import compile_edition
from digests.scenes import has_fronts
from engine.core.state import AnyCampaign
from gateway.app import App
from gateway.identity import Identity
from gateway.messages import Attachment, Message, ReplyContext, picture_file, public
from gateway.orders.transaction import GameTransaction
from gateway.publishing.digest_messages import digest_message, digest_post_message, post_message
from gateway.publishing.digests import battle_post, current_digest, make_edition, picture_cache, sources_of
from gateway.publishing.forum_parts import forums_of, parts_of
from gateway.storage import campaigns, editions, forum_posts, members, people
from gateway.storage.campaigns import CampaignRow
from gateway.storage.jobs import Job, PublishEdition, SendBattlePost, SendDigest, SendMap

Delivery = Callable[[GameTransaction], object]


def prepare(app: App, job: Job) -> Delivery:
    with app.database.reading() as connection:
        row, campaign = campaigns.load(connection, job.campaign)
    match job:
        case PublishEdition(_, entry):
            return _edition(app, row, campaign, entry)
        case SendMap():
            message = _map(app, row, campaign, job.asker)
        case SendDigest(format=None | "html"):
            message = digest_message(app, current_digest(app, row.id))
        case SendDigest(format=format):
            message = digest_post_message(app, current_digest(app, row.id), str(format))
        case SendBattlePost():
            message = _battle(app, row, job)
    answer = replace(message, campaign=campaign, context=ReplyContext(row.id), thread=job.thread)
    return lambda transaction: transaction.send(job.asker, answer)


def _edition(app: App, row: CampaignRow, campaign: AnyCampaign, entry: int) -> Delivery:
    """It shows the campaign as it stood at the entry, and goes to those who are its readers now."""
    with app.database.reading() as connection:
        then = campaigns.state_at(connection, row, entry)
    if then is None:  # a rollback has voided that Sunday, and the next edition will say so
        return lambda _: None
    made = make_edition(app, row, then, None)
    digest = digest_message(app, made)
    post = digest_post_message(app, made, campaign.setup.forum) if campaign.setup.forum else None
    forums = forums_of(app.settings, row.slug)
    parts = [(name, part) for name, forum in forums.items() for part in parts_of(made.issue, forum, app.settings)]

    def deliver(transaction: GameTransaction) -> None:
        editions.add(transaction.connection, row.id, made.issue)
        made.keep_pictures(transaction.connection)
        for reader in members.digest_readers(transaction.connection, row.id, campaign):
            transaction.send(reader, replace(digest, campaign=campaign))
            if post and reader in campaign.setup.referees:
                transaction.send(reader, replace(post, campaign=campaign))
        for forum, part in parts:
            queue = forum_posts.Queue(row.id, forum)
            forum_posts.add(transaction.connection, queue, part, transaction.now, made.issue.edition.number)

    return deliver


def _map(app: App, row: CampaignRow, campaign: AnyCampaign, asker: Identity) -> Message:
    with app.database.reading() as connection:
        army = campaign.army_of(people.look_up(connection, asker).person.id)
    picture = _map_picture(app, row, campaign, army.name if army else None)
    if army is None or not has_fronts(campaign):
        return Message("map", [public(picture, picture=picture.name)])
    front = _map_picture(app, row, campaign, army.name, is_cropped=True)
    return Message("map", [public(picture, front, picture=picture.name, front=front.name)])


def map_at(app: App, id: int, entry: int, front_of: int | None) -> Attachment | None:
    """The map just after an entry: whole, or the front of the army that joined in that place.

    None if that state is void or no longer kept.
    """
    with app.database.reading() as connection:
        row, _ = campaigns.load(connection, id)
        then = campaigns.state_at(connection, row, entry)
    if then is None:
        return None
    army = None if front_of is None else list(then.armies)[front_of]
    return _map_picture(app, row, then, army, is_cropped=army is not None)


def _map_picture(
    app: App, row: CampaignRow, campaign: AnyCampaign, highlight: str | None, *, is_cropped: bool = False
) -> Attachment:
    with app.database.reading() as connection:
        scene = compile_edition(sources_of(app, connection, row, campaign), app.wording, campaign.clock).scene
    assert scene is not None, "none is asked for where there is no map"
    scene = replace(scene, is_cropped=True) if is_cropped else scene
    png = picture_cache(app, campaign.setup.theme).png(replace(scene, highlight=highlight))
    return Attachment(f"{row.slug}-{'front' if is_cropped else 'map'}.png", "image/png", png, inline=True)


def _battle(app: App, row: CampaignRow, job: SendBattlePost) -> Message:
    post = battle_post(app, row.id, job.battle)
    if post is None:
        return Message("no_post", [public(number=job.battle)])
    message = post_message(app, post.document, f"{row.slug}-battle-{job.battle}", job.format)
    photos = public(*(picture_file(*file) for file in post.attachments.items()), pictures=list(post.attachments))
    return replace(message, parts=[*message.parts, photos])
