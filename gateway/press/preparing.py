"""What each job makes. The slow work is done at once; what is given back only writes to the database."""

from collections.abc import Callable

from msgspec.structs import replace

from digests.editions.compiling import compile_edition
from engine.core.state import AnyCampaign
from gateway.desk.sitting import Sitting
from gateway.forums.parts import forums_of, parts_of
from gateway.office import Office
from gateway.post.letters import Enclosure, Letter
from gateway.press.letters import digest_letter, digest_post_letter, post_letter
from gateway.press.printing import battle_document, current_digest, easel_of, print_edition, sources_of
from gateway.proof.keys import Context
from gateway.storage import campaigns, editions, forum_posts, people
from gateway.storage.campaigns import CampaignRow
from gateway.storage.jobs import Job, PublishEdition, SendBattlePost, SendDigest, SendMap

Delivery = Callable[[Sitting], object]


def prepare(office: Office, job: Job) -> Delivery:
    with office.database.reading() as connection:
        row, campaign = campaigns.load(connection, job.campaign)
    match job:
        case PublishEdition(_, entry):
            return _edition(office, row, campaign, entry)
        case SendMap():
            letter = _map(office, row, campaign, job.to)
        case SendDigest(format=None | "html"):
            letter = digest_letter(office, current_digest(office, row.id))
        case SendDigest(format=format):
            letter = digest_post_letter(office, current_digest(office, row.id), str(format))
        case SendBattlePost():
            letter = _battle(office, row, job)
    answer = replace(letter, to=job.to, campaign=campaign, context=Context(row.id), thread=job.thread)
    return lambda sitting: sitting.send(answer)


def _edition(office: Office, row: CampaignRow, campaign: AnyCampaign, entry: int) -> Delivery:
    """It shows the campaign as it stood at the entry, and goes to those who are its readers now."""
    with office.database.reading() as connection:
        then = campaigns.state_at(connection, row, entry)
    if then is None:  # a rollback has voided that Sunday, and the next edition will say so
        return lambda _: None
    printed = print_edition(office, row, then, None)
    digest = digest_letter(office, printed)
    post = digest_post_letter(office, printed, campaign.setup.forum) if campaign.setup.forum else None
    forums = forums_of(office.settings, row.slug)
    parts = [(name, part) for name, forum in forums.items() for part in parts_of(printed.issue, forum, office.settings)]

    def deliver(sitting: Sitting) -> None:
        editions.add(sitting.connection, row.id, printed.issue)
        printed.keep_pictures(sitting.connection)
        for reader in people.digest_readers(sitting.connection, row.id, campaign):
            sitting.send(replace(digest, to=reader, campaign=campaign))
            if post and reader in campaign.setup.referees:
                sitting.send(replace(post, to=reader, campaign=campaign))
        for forum, part in parts:
            forum_posts.add(sitting.connection, row.id, forum, printed.issue.edition.number, part, sitting.now)

    return deliver


def _map(office: Office, row: CampaignRow, campaign: AnyCampaign, address: str) -> Letter:
    with office.database.reading() as connection:
        army = campaign.army_of(people.look_up(connection, address).person.address)
        scene = compile_edition(sources_of(connection, row, campaign), office.wording, campaign.clock).scene
    assert scene is not None, "the order is refused where there is no map"
    png = easel_of(office, campaign.setup.theme).png(replace(scene, highlight=army.name if army else None))
    picture = Enclosure(f"{row.slug}-map.png", "image/png", png, inline=True)
    return Letter(to=address, kind="map", facts={"picture": picture.name}, enclosures=[picture])


def _battle(office: Office, row: CampaignRow, job: SendBattlePost) -> Letter:
    document = battle_document(office, row.id, job.battle)
    if document is None:
        return Letter(to=job.to, kind="no_post", facts={"number": job.battle})
    return post_letter(office, document, f"{row.slug}-battle-{job.battle}", job.format)
