"""`campaign new`: writing a starter file."""

import re
from importlib.resources import files
from pathlib import Path

from gateway.errors import UserError
from gateway.settings.model import checked_identity
from gateway.starters.solar_system import solar_system

SHIPPED = {"node": ("marches", "reach", "vale"), "hex": ("system",), "tournament": ("cup",)}
USUAL_PLAYERS = 4


def starter_text(name: str, *, players: int = USUAL_PLAYERS, seed: int = 1, referee: str | None = None) -> str:
    is_generated = name in SHIPPED["hex"]
    text = (files("gateway.starters") / f"{name}.toml{'.in' if is_generated else ''}").read_text(encoding="utf-8")
    for blank, value in solar_system(players, seed).items() if is_generated else ():
        text = text.replace("{{" + blank + "}}", value)
    return re.sub(r"(?m)^referees = .*", f'referees = ["{referee}"]', text) if referee else text


def write_starter_campaign(
    path: Path | None, *, rules: str | None, starter: str | None, players: int | None, seed: int, referee: str | None
) -> Path:
    rules = rules or ("hex" if players else "node")
    if rules not in SHIPPED:
        raise UserError(f"There are no {rules!r} rules. Give --rules one of: {', '.join(SHIPPED)}.")
    if players and rules != "hex":
        raise UserError(
            f"--players is for --rules hex, and a {rules} campaign's file does not depend on it. Leave it out."
        )
    name = starter or SHIPPED[rules][0]
    if name not in SHIPPED[rules]:
        raise UserError(f"There is no {rules} map {name!r}. Give --map one of: {', '.join(SHIPPED[rules])}.")
    text = starter_text(name, players=players or USUAL_PLAYERS, seed=seed, referee=checked_referee(referee))
    return write_new(path or Path(f"{name}.toml"), text)


def checked_referee(referee: str | None) -> str | None:
    try:
        return referee and checked_identity("--referee", referee)
    except ValueError as error:
        raise UserError(str(error)) from None


def write_new(path: Path, text: str) -> Path:
    if path.exists():
        raise UserError(f"{path} is there already, and was left alone. Give another file name.")
    path.write_text(text, encoding="utf-8")
    return path
