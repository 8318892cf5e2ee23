"""Orders that need more than one campaign's state, so that the gateway carries them out."""

from engine.core.actions import Action
from engine.core.orders.declaring import ALWAYS, UNTIL_ENDED, Order


class Help(Action, frozen=True):
    topic: str | None


class ListCampaigns(Action, frozen=True): ...


class UseCampaign(Action, frozen=True):
    slug: str


class Follow(Action, frozen=True):
    slug: str | None


class Unfollow(Action, frozen=True):
    slug: str | None


class Confirm(Action, frozen=True): ...


class ShowMap(Action, frozen=True): ...


class Digest(Action, frozen=True):
    format: str | None


class PostBattle(Action, frozen=True):
    battle: int
    format: str | None


class History(Action, frozen=True): ...


class Check(Action, frozen=True): ...


class AddAddress(Action, frozen=True):
    new_address: str


class NewKey(Action, frozen=True): ...


class Rollback(Action, frozen=True):
    entry: int


class CreateCampaign(Action, frozen=True): ...


class UpdateCampaign(Action, frozen=True): ...


ORDERS = (
    Order(Help, "anyone", ALWAYS, "help [ORDER]", "help move", "Lists the orders, or explains one.", question=True),
    Order(ListCampaigns, "anyone", ALWAYS, "list", "list", "The campaigns that run here.", question=True),
    Order(
        UseCampaign,
        "anyone",
        ALWAYS,
        "campaign SLUG",
        "campaign marches",
        "Says which campaign the lines below it are for.",
        question=True,
    ),
    Order(Follow, "anyone", ALWAYS, "follow SLUG", "follow marches", "Sends you the weekly digest."),
    Order(Unfollow, "anyone", ALWAYS, "unfollow [SLUG]", "unfollow", "Stops the digests that you follow."),
    Order(Confirm, "anyone", ALWAYS, "confirm", "confirm", "Releases the orders shown in the mail that you answer."),
    Order(
        AddAddress,
        "anyone",
        ALWAYS,
        "add address ADDRESS",
        "add address ann@work.example",
        "Lets you write from a second address, once that one confirms.",
    ),
    Order(NewKey, "anyone", ALWAYS, "new key", "new key", "Revokes the reply keys in all the mail that you have had."),
    Order(ShowMap, "reader", ALWAYS, "map", "map", "The map, with your own forces marked.", question=True),
    Order(
        Digest,
        "reader",
        ALWAYS,
        "digest [FORMAT]",
        "digest smf",
        "The week so far, as a mail or as a post for a forum.",
        question=True,
    ),
    Order(
        PostBattle,
        "reader",
        ALWAYS,
        "post battle N [FORMAT]",
        "post battle 3 phpbb",
        "A battle's pairing or result, as a post for a forum.",
        question=True,
    ),
    Order(History, "reader", ALWAYS, "history", "history", "The latest journal entries, numbered.", question=True),
    Order(Check, "reader", ALWAYS, "check", "check", "Makes the rest of the mail a dry run.", question=True),
    Order(
        Rollback,
        "referee",
        UNTIL_ENDED,
        "rollback to N",
        "rollback to 41",
        "Goes back to just after journal entry N, and pauses.",
        drastic=True,
    ),
    Order(
        CreateCampaign,
        "anyone",
        ALWAYS,
        "create campaign",
        "create campaign",
        "Creates a campaign from the attached file, if the host allows you to.",
    ),
    Order(
        UpdateCampaign,
        "referee",
        UNTIL_ENDED,
        "update campaign",
        "update campaign",
        "Changes the map, referees or dates to those of the attached file.",
    ),
)
