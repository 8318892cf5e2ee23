"""Orders about a person's own name, addresses and keys. The gateway carries them out."""

from engine.core.actions import Action
from engine.core.order_book import ALWAYS, Order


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


class SignIn(Action, frozen=True, tag="SignIn"): ...


class NewKey(Action, frozen=True, tag="NewKey"): ...


ORDERS = (
    Order(
        CallMe,
        "anyone",
        ALWAYS,
        title="call me",
        usage="call me NAME",
        example="call me Ann Oake",
        help="Gives the name that referees and opponents see for you, in place of the one on your mail.",
        ending="new name",
        for_good=True,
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
        for_good=True,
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
        for_good=True,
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
        for_good=True,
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
        for_good=True,
    ),
    Order(
        LinkWithCode,
        "anyone",
        ALWAYS,
        title="link",
        usage="link CODE",
        example="link K7QM3XP4D",
        help="Sent from the other one, by mail or on the forum. The first is then asked to confirm.",
        for_good=True,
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
        for_good=True,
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
        for_good=True,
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
        for_good=True,
    ),
)
