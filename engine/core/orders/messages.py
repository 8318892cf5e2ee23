"""Words from one person to others: say, story and announce."""

from engine.core.actions import Announce, BlockAction, Say, Story
from engine.core.events import Refusal
from engine.core.names import fold
from engine.core.order_book import ALWAYS, UNTIL_ENDED, Order
from engine.core.orders.armies import EVERYONE, active_army
from engine.core.transition import AnyTransition

_LONGEST_TEXT = 20_000


def text_of(action: BlockAction) -> str:
    text = "\n".join(action.lines).strip()
    if not text:
        raise Refusal(None, "empty_block")
    if len(text) > _LONGEST_TEXT:
        raise Refusal(None, "text_too_long", length=len(text), longest=_LONGEST_TEXT)
    return text


def _everyone_else(transition: AnyTransition) -> list[str]:
    return [person for person in transition.campaign.people if person != transition.actor.person]


@Order(
    Say,
    "player",
    ALWAYS,
    title="say to",
    usage="say to ARMY, or say to all … end",
    example="say to Pale Court\nA truce until Sunday?\nend",
    help="Passes a message on, without giving away your address.",
    ending="free text",
    block="prose",
)
def say(transition: AnyTransition, action: Say) -> None:
    speaker = transition.army.name
    if fold(action.army) in EVERYONE:
        text = text_of(action)
        transition.emit("said", army=speaker, text=text)
        transition.notify(_everyone_else(transition), "message", speaker=speaker, text=text, to_all=True)
        return
    listener = active_army(transition, action.army)
    transition.notify(listener.player, "message", speaker=speaker, text=text_of(action), to_all=False)
    transition.reply("message_sent", army=listener.name)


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
)
def story(transition: AnyTransition, action: Story) -> None:
    transition.emit(
        "story",
        army=transition.army.name,
        title=transition.validate_new_name(action.title, [], "title"),
        text=text_of(action),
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
)
def announce(transition: AnyTransition, action: Announce) -> None:
    text = text_of(action)
    transition.emit("announced", text=text)
    transition.notify(_everyone_else(transition), "message", speaker=None, text=text, to_all=True)


ORDERS = (say, story, announce)
