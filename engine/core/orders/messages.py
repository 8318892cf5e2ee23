"""Words from one person to others: say, story and announce."""

from engine.core.actions import Announce, BlockAction, Say, Story
from engine.core.events import Refusal
from engine.core.ids import PersonId
from engine.core.names import fold
from engine.core.order_book import ALWAYS, UNTIL_ENDED, Order
from engine.core.orders.armies import EVERYONE, active_army
from engine.core.outputs.events import Announced, Said, StoryPosted
from engine.core.outputs.notices import MessageNotice
from engine.core.outputs.refusals import EmptyBlock, TextTooLong
from engine.core.outputs.replies import MessageSent
from engine.core.transition import AnyTransition

REFEREES = ("referee", "referees", "ref", "refs", "umpire", "organiser", "organizer")
SENDER = "sender"
"""Listeners that are no armies. The gateway carries words to them (C41)."""

_LONGEST_TEXT = 20_000


def text_of(action: BlockAction) -> str:
    text = "\n".join(action.lines).strip()
    if not text:
        raise Refusal(None, EmptyBlock())
    if len(text) > _LONGEST_TEXT:
        raise Refusal(None, TextTooLong(length=len(text), longest=_LONGEST_TEXT))
    return text


def _everyone_else(transition: AnyTransition) -> list[PersonId]:
    return [person for person in transition.campaign.people if person != transition.actor.person]


@Order(
    Say,
    "player",
    ALWAYS,
    title="say to",
    usage="say to ARMY, say to all, or say to referee … end",
    example="say to Pale Court\nA truce until Sunday?\nend",
    help="Passes a message on, without giving away your address.",
    ending="free text",
    block="prose",
    privacy="private",
    for_good=True,
)
def say(transition: AnyTransition, action: Say) -> None:
    speaker = transition.army.name
    if fold(action.army) in EVERYONE:
        text = text_of(action)
        transition.emit(Said(army=speaker, text=text))
        transition.notify(_everyone_else(transition), MessageNotice(speaker=speaker, text=text, to_all=True))
        return
    listener = active_army(transition, action.army)
    transition.notify(listener.player, MessageNotice(speaker=speaker, text=text_of(action), to_all=False))
    transition.reply(MessageSent(army=listener.name))


@Order(
    Story,
    "player",
    UNTIL_ENDED,
    title="story",
    usage="story TITLE … end",
    example="story The Long Night\nThe fires burned until dawn.\nend",
    help="Posts a story for the next digest. A referee may award points for it.",
    ending="free text",
    block="prose",
    may_be_prose=True,
    takes_photos=True,
)
def story(transition: AnyTransition, action: Story) -> None:
    transition.emit(
        StoryPosted(
            army=transition.army.name,
            title=transition.validate_new_name(action.title, [], "title"),
            text=text_of(action),
        )
    )


@Order(
    Announce,
    "referee",
    ALWAYS,
    title="announce",
    usage="announce … end",
    example="announce\nThe hall is shut next Tuesday.\nend",
    help="Mails everyone now, and puts the text in the next digest.",
    everyday=False,
    block="prose",
    takes_photos=True,
    for_good=True,
)
def announce(transition: AnyTransition, action: Announce) -> None:
    text = text_of(action)
    transition.emit(Announced(text=text))
    transition.notify(_everyone_else(transition), MessageNotice(speaker=None, text=text, to_all=True))


ORDERS = (say, story, announce)
