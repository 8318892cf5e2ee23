"""Words before a comma that change the order behind it: "Failing that, attack F7", "On Friday, march to Ford"."""

from dataclasses import replace

from parser.english.interpreter.meanings import Meaning, Text


def applied(meanings: list[Meaning], text: Text) -> list[Meaning]:
    return [_with_opening(meaning, text) for meaning in meanings]


def _with_opening(meaning: Meaning, text: Text) -> Meaning:
    """Without them a second attack would replace the first, and a march would be made at once."""
    verb, first = meaning.order.split()[0], meaning.clauses[0]
    for opening in [clause for clause in text.clauses if clause.start < first.start][-1:]:
        whole = replace(meaning, clauses=[opening, *meaning.clauses])
        if verb == "attack" and opening.has("otherwise") and not opening.strays("otherwise"):
            return replace(_behind("else", whole), subject="else")
        dates = opening.every("date") if opening.sentence == first.sentence or opening.is_heading else []
        if verb in ("move", "deploy", "perform") and dates and not opening.strays("date"):
            return replace(_behind(f"on {dates[-1].value}:", whole), is_doubtful=True)
    return meaning


def _behind(prefix: str, meaning: Meaning) -> Meaning:
    return replace(meaning, order=f"{prefix} {meaning.order}", others=[f"{prefix} {one}" for one in meaning.others])
