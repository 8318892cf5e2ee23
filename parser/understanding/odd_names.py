"""Names that look like a question or a condition, as in "move Spear to Why Not?". The runner tries those as typed."""

from parser.english.interpreter.lexicon import senses
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.words import phrase_of
from parser.orders.model import Script

_MOST_TRIED = 20


def ends_in_odd_name(script: Script, situation: Situation) -> bool:
    literals = [one.literal for one in script.statements if one.literal]
    literals += [line.literal for line in script.ignored_lines if line.literal]
    last_fields = [getattr(one, field) for one in literals[:_MOST_TRIED] for field in one.__struct_fields__[-1:]]
    phrases = [phrase_of(str(typed))[-10:] for typed in last_fields]
    endings = [phrase[start:] for phrase in phrases for start in range(len(phrase) - 1)]
    names = [ending for ending in endings if (name := situation.names.at(ending, 0)) and name[0] == len(ending)]
    return any(not word.isalnum() or _is_hedge(word) for name in names for word in name)


def _is_hedge(word: str) -> bool:
    found = senses().at([word], 0)
    return found is not None and not found[1].isdisjoint(("supposing", "asking", "courtesy"))
