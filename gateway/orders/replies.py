"""What the gateway's own orders answer."""

from engine.core.events import Record
from engine.core.facts import Reply
from engine.core.order_book import Order
from gateway.storage.campaigns import CampaignRow


class Help(Reply, frozen=True, tag="help"):
    topic: str | None
    orders: list[Order]


class Campaigns(Reply, frozen=True, tag="list"):
    campaigns: list[CampaignRow]


class History(Reply, frozen=True, tag="history"):
    records: list[Record]


class Using(Reply, frozen=True, tag="using"): ...


class Checking(Reply, frozen=True, tag="checking"): ...


class Released(Reply, frozen=True, tag="released"): ...


class Following(Reply, frozen=True, tag="following"): ...


class Unfollowed(Reply, frozen=True, tag="unfollowed"):
    names: list[str]


class OnItsWay(Reply, frozen=True, tag="on_its_way"): ...


class NewKey(Reply, frozen=True, tag="new_key"): ...


class AddressAsked(Reply, frozen=True, tag="address_asked"):
    address: str


class AddressAdded(Reply, frozen=True, tag="address_added"):
    address: str
