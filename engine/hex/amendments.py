"""What a changed campaign file does to the running board (C42)."""

from engine.core.setup import SetupError
from engine.hex.board import board_of
from engine.hex.outputs.rulings import BoardRedrawn
from engine.hex.referee_orders import undecided_assaults
from engine.hex.setup import HexSetup
from engine.hex.state import HexTransition


def follow_setup(transition: HexTransition, before: HexSetup) -> None:
    game, board = transition.game, board_of(transition.setup)
    old, new = board_of(before).planet_hexes, board.planet_hexes
    flipped = {name for name in board_of(before).places if name not in board.places or (name in old) != (name in new)}
    standing = {
        **{fleet.hex: f"the fleet {fleet.name}" for fleet in game.fleets},
        **{place: f"the garrison of {garrison.army}" for place, garrison in game.garrisons.items()},
        **{
            place: f"the attack on {assault.target}"
            for assault in undecided_assaults(transition.campaign)
            for place in (assault.source, assault.target)
        },
    }
    if places := sorted(flipped & standing.keys()):
        fix = "Leave that hex as it is until it is clear."
        raise SetupError("board.rows", *(f"changing {at} would strand {standing[at]} (C42). {fix}" for at in places))
    game.arrows = [arrow for arrow in game.arrows if {arrow.source, arrow.target} <= board.places.keys()]
    if before.board != transition.setup.board:
        transition.emit(BoardRedrawn([name for name in new if name not in old], [n for n in old if n not in new]))
