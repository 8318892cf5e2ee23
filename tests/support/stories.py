"""The openings that the rule stories share, on the map of tests/campaigns/cross.toml.

The clock starts on Monday 4 January 2027 at 09:00. With no dice scripted, the armies land in this order:

    ann  Rust Host   Spear  Karsk          cy  Iron Choir  Hymn   Tarn
    bo   Pale Court  Veil   Oris           di  Ash Band    Ember  Vell
"""

from engine.core.scoring.honours import careers
from gateway.storage import campaigns
from tests.support.club import ROSTER, address_of

PLAYERS = (
    ("ann", "Rust Host", "Spear"),
    ("bo", "Pale Court", "Veil"),
    ("cy", "Iron Choir", "Hymn"),
    ("di", "Ash Band", "Ember"),
)
TWO_REFEREES = 'referees = ["ref@club.example", "ref2@club.example"]'


def muster(club, armies=2, *, faction=None, roster=ROSTER, **file):
    """Each army joins and raises one force, which leaves it 80 AP. The faction is ann's."""
    club.create("cross", **file)
    for who, army, force in PLAYERS[:armies]:
        playing = f" playing {faction}" if faction and who == "ann" else ""
        club.does(who, f"join {club.slug} as {army}{playing}\ncreate force {force}\n{roster}\nend")


def begin(club, armies=2, **options):
    muster(club, armies, **options)
    club.does(club.campaign.setup.referees[0], f"campaign {club.slug}\nstart")


def clash(club, armies=2, **options):
    """Battle 1: Rust Host attacks Pale Court at Cross. It is due on 18 January at 09:00."""
    begin(club, armies, **options)
    club.does("bo", f"campaign {club.slug}\nmove Veil to Cross")
    club.does("ann", f"campaign {club.slug}\nmove Spear to Cross")


def reinforce(club, who, force, city):
    club.does(who, f"create force {force}\n{ROSTER}\nend\ndeploy {force} to {city}")


def finish(club):
    club.does("ref", f"campaign {club.slug}\nend campaign\nfinish")


def where(club, force):
    return next(shown["node"] for shown in club.state["forces"] if shown["name"] == force)


def holder(club, node):
    return club.state["control"][node]


def battles(club):
    return [(battle["attacker"], battle["defender"]) for battle in club.state["battles"]]


def battle_status(club):
    (battle,) = club.state["battles"]
    return battle["status"]


def deadline(club):
    (battle,) = club.campaign.battles.values()
    return f"{battle.deadline:%d %b %H:%M}"


def figures(club, key):
    """One figure of each army, in the order of joining."""
    return [army[key] for army in club.state["armies"]]


def told(club, subject):
    """Who has had a mail with these words in its subject, once for each mail."""
    return sorted(mail.to.partition("@")[0] for mail in club.mail(subject=subject))


def last_mail(club, who, subject):
    return club.mail(who, subject)[-1]


def career(club, who):
    with club.app.database.reading() as connection:
        return careers(campaigns.all_merits(connection)).get(address_of(who))
