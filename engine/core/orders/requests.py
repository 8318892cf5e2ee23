"""Orders that need more than one campaign's state, so that the gateway carries them out."""

from engine.core.actions import Action
from engine.core.order_book import ALWAYS, UNTIL_ENDED, Order


class Help(Action, frozen=True, tag="Help"):
    topic: str | None


class ListCampaigns(Action, frozen=True, tag="ListCampaigns"): ...


class UseCampaign(Action, frozen=True, tag="UseCampaign"):
    slug: str


class Follow(Action, frozen=True, tag="Follow"):
    slug: str | None


class Unfollow(Action, frozen=True, tag="Unfollow"):
    slug: str | None


class Confirm(Action, frozen=True, tag="Confirm"): ...


class ShowMap(Action, frozen=True, tag="ShowMap"): ...


class Digest(Action, frozen=True, tag="Digest"):
    format: str | None


class PostBattle(Action, frozen=True, tag="PostBattle"):
    battle: int
    format: str | None


class History(Action, frozen=True, tag="History"): ...


class Check(Action, frozen=True, tag="Check"): ...


class ListPlayers(Action, frozen=True, tag="ListPlayers"): ...


class ListBattles(Action, frozen=True, tag="ListBattles"): ...


class ListStories(Action, frozen=True, tag="ListStories"):
    number: int | None


class Rollback(Action, frozen=True, tag="Rollback"):
    entry: int


class Undo(Action, frozen=True, tag="Undo"): ...


class CreateCampaign(Action, frozen=True, tag="CreateCampaign"): ...


class UpdateCampaign(Action, frozen=True, tag="UpdateCampaign"): ...


ORDERS = (
    Order(
        Help,
        "anyone",
        ALWAYS,
        title="help",
        usage="help [ORDER or RULE]",
        example="help move",
        help="Lists the orders, or explains one. Explains a rule too, by its number or name.",
        question=True,
    ),
    Order(
        ListCampaigns,
        "anyone",
        ALWAYS,
        title="list",
        usage="list",
        example="list",
        help="The campaigns that run here.",
        question=True,
    ),
    Order(
        UseCampaign,
        "anyone",
        ALWAYS,
        title="campaign",
        usage="campaign SLUG",
        example="campaign marches",
        help="Says which campaign the lines below it are for.",
        question=True,
        may_be_prose=True,
    ),
    Order(
        Follow,
        "anyone",
        ALWAYS,
        title="follow",
        usage="follow SLUG",
        example="follow marches",
        help="Sends you the weekly digest.",
        for_good=True,
    ),
    Order(
        Unfollow,
        "anyone",
        ALWAYS,
        title="unfollow",
        usage="unfollow [SLUG]",
        example="unfollow",
        help="Stops the digests that you follow.",
        everyday=False,
        for_good=True,
    ),
    Order(
        Confirm,
        "anyone",
        ALWAYS,
        title="confirm",
        usage="confirm",
        example="confirm",
        help="Releases the orders shown in the mail that you answer.",
        everyday=False,
        takes_remark=True,
        telltale="confirmed",
    ),
    Order(
        ShowMap,
        "reader",
        ALWAYS,
        title="map",
        usage="map",
        example="map",
        help="The map, with your own forces marked.",
        question=True,
    ),
    Order(
        Digest,
        "reader",
        ALWAYS,
        title="digest",
        usage="digest [FORMAT]",
        example="digest smf",
        help="The week so far, as a mail or as a post for a forum.",
        question=True,
    ),
    Order(
        PostBattle,
        "reader",
        ALWAYS,
        title="post battle",
        usage="post battle N [FORMAT]",
        example="post battle 3 phpbb",
        help="A battle's pairing or result, as a post for a forum.",
        question=True,
    ),
    Order(
        ListPlayers,
        "reader",
        ALWAYS,
        title="players",
        usage="players",
        example="players",
        help="Each army, with its faction, colour, background and player.",
        question=True,
        privacy="private",
    ),
    Order(
        ListBattles,
        "reader",
        ALWAYS,
        title="battles",
        usage="battles",
        example="battles",
        help="The battles under way, and the latest results.",
        question=True,
    ),
    Order(
        ListStories,
        "reader",
        ALWAYS,
        title="stories",
        usage="stories [N]",
        example="stories",
        help="The stories and write-ups so far, with the latest or the one numbered in full.",
        question=True,
    ),
    Order(
        History,
        "reader",
        ALWAYS,
        title="history",
        usage="history",
        example="history",
        help="The latest journal entries, numbered.",
        question=True,
        privacy="private",
    ),
    Order(
        Check,
        "reader",
        ALWAYS,
        title="check",
        usage="check",
        example="check",
        help="Makes the rest of the mail a dry run.",
        question=True,
        privacy="private",
    ),
    Order(
        Undo,
        "combatant",
        UNTIL_ENDED,
        title="undo",
        usage="undo",
        example="undo",
        help="Takes back your last message, unless a die was rolled, someone acted on it, or a deadline passed.",
        everyday=False,
        privacy="private",
        for_good=True,
    ),
    Order(
        Rollback,
        "referee",
        UNTIL_ENDED,
        title="rollback to",
        usage="rollback to N",
        example="rollback to 41",
        help="Goes back to just after journal entry N, and pauses.",
        drastic=True,
        everyday=False,
        for_good=True,
    ),
    Order(
        CreateCampaign,
        "anyone",
        ALWAYS,
        title="create campaign",
        usage="create campaign",
        example="create campaign",
        help="Creates a campaign from the attached file, if the host allows you to.",
        everyday=False,
        privacy="private",
        for_good=True,
    ),
    Order(
        UpdateCampaign,
        "referee",
        UNTIL_ENDED,
        title="update campaign",
        usage="update campaign",
        example="update campaign",
        help="Changes the campaign to the attached file. After the start, you see the changes first.",
        privacy="private",
        for_good=True,
    ),
)
