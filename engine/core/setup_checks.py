"""Checks of a campaign file that any rule set may need."""

from collections.abc import Collection, Iterable

from engine.core.names import fold, nearest
from engine.core.setup import SetupError


def check_unique(key: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise SetupError(
                key, f'the name "{name}" is a duplicate; case and accents do not count. Rename one of the two.'
            )
        seen.add(fold(name))


def check_known(key: str, names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            guess = nearest(name, known)
            fix = f'Did you mean "{guess}"?' if guess else f"Add that {what}, or take the name out."
            raise SetupError(key, f'there is no {what} named "{name}". {fix}')
