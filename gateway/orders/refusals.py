"""Why the gateway does not carry out an order."""

from engine.core.facts import Reason


class TooManyOrders(Reason, frozen=True, tag="too_many_orders"):
    most: int


class TooManyMailsToOthers(Reason, frozen=True, tag="too_many_mails_to_others"):
    most: int


class NoCampaign(Reason, frozen=True, tag="no_campaign"): ...


class WhichCampaign(Reason, frozen=True, tag="which_campaign"):
    slugs: list[str]


class NoSuchCampaign(Reason, frozen=True, tag="no_such_campaign"):
    slug: str
    suggestion: str | None


class NothingToConfirm(Reason, frozen=True, tag="nothing_to_confirm"): ...


class HoldLapsed(Reason, frozen=True, tag="hold_lapsed"): ...


class NotFollowing(Reason, frozen=True, tag="not_following"): ...


class AddressInUse(Reason, frozen=True, tag="address_in_use"):
    address: str


class NotYourAddress(Reason, frozen=True, tag="not_your_address"):
    address: str


class OnlyAddress(Reason, frozen=True, tag="only_address"):
    address: str


class NoSuchFormat(Reason, frozen=True, tag="no_such_format"):
    typed: str
    formats: tuple[str, ...]


class NoSuchRule(Reason, frozen=True, tag="no_such_rule"):
    number: str


class NoMap(Reason, frozen=True, tag="no_map"): ...


class NotInACheck(Reason, frozen=True, tag="not_in_a_check"): ...


class CannotRollBack(Reason, frozen=True, tag="cannot_roll_back"):
    entry: int


class NotACreator(Reason, frozen=True, tag="not_a_creator"): ...


class NoCampaignFile(Reason, frozen=True, tag="no_campaign_file"): ...


class FileMistake(Reason, frozen=True, tag="file_mistake"):
    mistake: str


class NotAMember(Reason, frozen=True, tag="not_a_member"): ...


class NobodyToTell(Reason, frozen=True, tag="nobody_to_tell"): ...


class TooManyMessages(Reason, frozen=True, tag="too_many_messages"):
    most: int


class NoSite(Reason, frozen=True, tag="no_site"): ...


class NoPublicAddress(Reason, frozen=True, tag="no_public_address"): ...


class TooManyLinks(Reason, frozen=True, tag="too_many_links"):
    most: int


class NoSuchPhoto(Reason, frozen=True, tag="no_such_photo"):
    number: int


class NoWriteUp(Reason, frozen=True, tag="no_write_up"): ...


class WhichWriteUp(Reason, frozen=True, tag="which_write_up"):
    battle: int
    army: str


class NoPhotos(Reason, frozen=True, tag="no_photos"): ...


class NoBattleToTell(Reason, frozen=True, tag="no_battle_to_tell"):
    battle: int | None


class NoSuchStory(Reason, frozen=True, tag="no_such_story"):
    number: int


class NotAName(Reason, frozen=True, tag="not_a_name"): ...


class NoRoomForPhotos(Reason, frozen=True, tag="no_room_for_photos"):
    most: int


class NoForum(Reason, frozen=True, tag="no_forum"): ...


class NoMailbox(Reason, frozen=True, tag="no_mailbox"): ...


class NoSuchForum(Reason, frozen=True, tag="no_such_forum"):
    typed: str
    channels: list[str]


class WhichMember(Reason, frozen=True, tag="which_member"):
    name: str
    members: list[str]  # none, or several


class NotAProfile(Reason, frozen=True, tag="not_a_profile"): ...


class NotLinked(Reason, frozen=True, tag="not_linked"):
    is_mail: bool  # what they lack


class NoSuchCode(Reason, frozen=True, tag="no_such_code"): ...


class TooManyCodes(Reason, frozen=True, tag="too_many_codes"): ...


class SameChannel(Reason, frozen=True, tag="same_channel"):
    is_mail: bool


class TwoArmies(Reason, frozen=True, tag="two_armies"):
    name: str  # of the campaign
