"""What the gateway's own orders answer."""

from collections.abc import Mapping
from datetime import datetime

from engine.core.events import Record, Refusal
from engine.core.facts import Reply
from engine.core.ids import PersonId
from engine.core.order_book import Order
from gateway.settings.model import Limits
from gateway.storage.campaigns import CampaignRow
from gateway.storage.passed_words import Remark


class Help(Reply, frozen=True, tag="help"):
    topic: str | None
    orders: list[Order]
    unknown: str | None = None  # the topic that was asked for, if nothing is called that


class RuleHelp(Reply, frozen=True, tag="rule_help"):
    number: str
    title: str
    text: str
    own_settings: dict[str, str]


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


class SignInLink(Reply, frozen=True, tag="sign_in_link"):
    link: str
    minutes: int


class AddressAsked(Reply, frozen=True, tag="address_asked"):
    address: str


class AddressAdded(Reply, frozen=True, tag="address_added"):
    address: str


class AddressPreferred(Reply, frozen=True, tag="address_preferred"):
    address: str


class RemovalAsked(Reply, frozen=True, tag="removal_asked"):
    address: str


class AddressRemoved(Reply, frozen=True, tag="address_removed"):
    address: str
    preferred: str
    is_own: bool


class NewerAddressesRemoved(Reply, frozen=True, tag="newer_addresses_removed"):
    addresses: list[str]


class AddressRequestsDropped(Reply, frozen=True, tag="address_requests_dropped"):
    addresses: list[str]


class Addresses(Reply, frozen=True, tag="addresses"):
    addresses: list[str]  # oldest first
    preferred: str


class KeyReplaced(Reply, frozen=True, tag="key_replaced"):
    shown_to: list[str]
    more: int


class KeyWasReplaced(Reply, frozen=True, tag="key_was_replaced"): ...


class PassedOn(Reply, frozen=True, tag="passed_on"):
    readers: list[PersonId]


class NotPassedOn(Reply, frozen=True, tag="not_passed_on"):
    refusal: Refusal


class KeptForReferees(Reply, frozen=True, tag="kept_for_referees"): ...


class Remarks(Reply, frozen=True, tag="remarks"):
    remarks: list[Remark]
    can_reply: bool = False


class StepMissed(Reply, frozen=True, tag="step_missed"):
    details: Mapping[str, object]


class Suggestion(Reply, frozen=True, tag="suggestion"):
    choices: list[list[str]]


class Dropped(Reply, frozen=True, tag="question_dropped"): ...


class Retracted(Reply, frozen=True, tag="retracted"): ...


class HowToJoin(Reply, frozen=True, tag="how_to_join"): ...


class NameSet(Reply, frozen=True, tag="name_set"):
    name: str


class PhotosKept(Reply, frozen=True, tag="photos_kept"):
    numbers: list[int]


class WriteUpKept(Reply, frozen=True, tag="write_up_kept"):
    battle: int


class Erased(Reply, frozen=True, tag="erased"): ...


class PictureNotKept(Reply, frozen=True, tag="picture_not_kept"):
    name: str
    problem: str
    limits: Limits


class PicturesWait(Reply, frozen=True, tag="pictures_wait"):
    count: int


class PicturesUnused(Reply, frozen=True, tag="pictures_unused"):
    count: int


class OfferToKeep(Reply, frozen=True, tag="offer_to_keep"):
    battle: int
    words: str
    photos: int


class LinkCode(Reply, frozen=True, tag="link_code"):
    code: str
    until: datetime
    is_mail: bool  # where it was asked for


class LinkAsked(Reply, frozen=True, tag="link_asked"):
    is_mail: bool  # where the question went


class AlreadyLinked(Reply, frozen=True, tag="already_linked"): ...


class Linked(Reply, frozen=True, tag="linked"):
    addresses: list[str]
    preferred: str


class LinkedInPublic(Reply, frozen=True, tag="linked_in_public"): ...
