"""An answer to an attack that comes after its step has closed. It is read so that its writer is told why it fails."""

from collections.abc import Iterator

from engine.hex.state import HexGame
from parser.english.interpreter.meanings import Meaning, Text
from parser.english.interpreter.situation import Situation

_ANSWERING = ("stand", "withdraw", "hex", "number", "points", "everything", "force", "yes")


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    """In reply to the pairing, "We stand!" is only a boast."""
    game, me = situation.campaign.game, situation.me
    if not isinstance(game, HexGame) or me is None or game.step == "answers" or situation.topic.battle:
        return
    attacked = [assault.target for assault in game.assaults if assault.defender == me.name and game.step == "battles"]
    place = situation.topic.place or next(iter(attacked), None)
    for clause in text.clauses if place else ():
        verbs = [term for term in clause.affirmed("stand", "withdraw") if not clause.is_of_someone_else(term)]
        if verbs and not clause.strays(*_ANSWERING):
            refuges = [term.value for term in clause.every("hex") if term.value != place]
            is_retreat = verbs[0].means("withdraw")
            order = f"withdraw from {place} to {[*refuges, place][0]}" if is_retreat else f"stand at {place}"
            yield Meaning(order, [clause], "late answer", is_doubtful=True)
