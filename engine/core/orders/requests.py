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


class AddAddress(Action, frozen=True, tag="AddAddress"):
    new_address: str


class UseAddress(Action, frozen=True, tag="UseAddress"):
    new_address: str


class RemoveAddress(Action, frozen=True, tag="RemoveAddress"):
    old_address: str


class Link(Action, frozen=True, tag="Link"): ...


class LinkWithCode(Action, frozen=True, tag="LinkWithCode"):
    code: str


class UseForum(Action, frozen=True, tag="UseForum"): ...


class UseMail(Action, frozen=True, tag="UseMail"): ...


class CallMe(Action, frozen=True, tag="CallMe"):
    name: str


class ListPlayers(Action, frozen=True, tag="ListPlayers"): ...


class ListBattles(Action, frozen=True, tag="ListBattles"): ...


class ListStories(Action, frozen=True, tag="ListStories"):
    number: int | None


class SignIn(Action, frozen=True, tag="SignIn"): ...


class NewKey(Action, frozen=True, tag="NewKey"): ...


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
        CallMe,
        "anyone",
        ALWAYS,
        title="call me",
        usage="call me NAME",
        example="call me Ann Oake",
        help="Gives the name that referees and opponents see for you, in place of the one on your mail.",
        ending="new name",
    ),
    Order(
        AddAddress,
        "anyone",
        ALWAYS,
        title="add address",
        usage="add address ADDRESS",
        example="add address ann@work.example",
        help="Lets you write from a second address, once that one confirms.",
        telltale="add address",
        privacy="private",
    ),
    Order(
        UseAddress,
        "anyone",
        ALWAYS,
        title="use address",
        usage="use address ADDRESS",
        example="use address ann@work.example",
        help="Moves all your mail to that address, once it confirms.",
        telltale="use address",
        privacy="private",
    ),
    Order(
        RemoveAddress,
        "anyone",
        ALWAYS,
        title="remove address",
        usage="remove address ADDRESS",
        example="remove address ann@work.example",
        help="Removes an address or a forum account. An older one must confirm. A referee can remove a player's.",
        telltale="remove address",
        privacy="private",
    ),
    Order(
        Link,
        "anyone",
        ALWAYS,
        title="link",
        usage="link",
        example="link",
        help="Gives a code with which to join your forum account and your mail address.",
        privacy="private",
    ),
    Order(
        LinkWithCode,
        "anyone",
        ALWAYS,
        title="link",
        usage="link CODE",
        example="link K7QM3XP4D",
        help="Sent from the other one, by mail or on the forum. The first is then asked to confirm.",
    ),
    Order(
        UseForum,
        "anyone",
        ALWAYS,
        title="use forum",
        usage="use forum",
        example="use forum",
        help="Sends your notices to you on the forum, once you are linked.",
        privacy="private",
    ),
    Order(
        UseMail,
        "anyone",
        ALWAYS,
        title="use mail",
        usage="use mail",
        example="use mail",
        help="Sends your notices by mail again.",
        privacy="private",
    ),
    Order(
        SignIn,
        "anyone",
        ALWAYS,
        title="sign in",
        usage="sign in",
        example="sign in",
        help="Answers with a link that signs you in to your page on the web, if the club has a site.",
        question=True,
        privacy="private",
    ),
    Order(
        NewKey,
        "anyone",
        ALWAYS,
        title="new key",
        usage="new key",
        example="new key",
        help="Revokes your reply keys, signs you out of the site, and removes your addresses newer than this one.",
        privacy="private",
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
    ),
)
