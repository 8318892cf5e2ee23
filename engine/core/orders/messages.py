"""Words from one person to others: say, story and announce."""

from engine.core.actions import Announce, BlockAction, Say, Story
from engine.core.events import Refusal
from engine.core.names import fold
from engine.core.orders.armies import EVERYONE, active_army
from engine.core.orders.declaring import ALWAYS, UNTIL_ENDED, Order
from engine.core.play import AnyPlay

_LONGEST_TEXT = 20_000


def text_of(action: BlockAction) -> str:
    text = "\n".join(action.lines).strip()
    if not text:
        raise Refusal(None, "empty_block")
    if len(text) > _LONGEST_TEXT:
        raise Refusal(None, "text_too_long", length=len(text), longest=_LONGEST_TEXT)
    return text


def _everyone_else(play: AnyPlay) -> list[str]:
    return [person for person in play.campaign.people if person != play.actor.person]


@Order(
    Say,
    "player",
    ALWAYS,
    usage="say to ARMY, or say to all … end",
    example="say to Pale Court\nA truce until Sunday?\nend",
    help="Passes a message on, without giving away your address.",
)
def say(play: AnyPlay, action: Say) -> None:
    speaker = play.army.name
    if fold(action.army) in EVERYONE:
        text = text_of(action)
        play.emit("said", army=speaker, text=text)
        play.tell(_everyone_else(play), "message", speaker=speaker, text=text, to_all=True)
        return
    listener = active_army(play, action.army)
    play.tell(listener.player, "message", speaker=speaker, text=text_of(action), to_all=False)
    play.confide("message_sent", army=listener.name)


@Order(
    Story,
    "player",
    UNTIL_ENDED,
    usage="story TITLE … end",
    example="story The Long Night\nThe fires burned until dawn.\nend",
    help="Posts a story for the next digest. A referee may award points for it.",
)
def story(play: AnyPlay, action: Story) -> None:
    play.emit("story", army=play.army.name, title=play.coin(action.title, [], "title"), text=text_of(action))


@Order(
    Announce,
    "referee",
    ALWAYS,
    usage="announce … end",
    example="announce\nThe hall is shut next Tuesday.\nend",
    help="Mails everyone now, and puts the text in the next digest.",
)
def announce(play: AnyPlay, action: Announce) -> None:
    text = text_of(action)
    play.emit("announced", text=text)
    play.tell(_everyone_else(play), "message", speaker=None, text=text, to_all=True)


ORDERS = (say, story, announce)
