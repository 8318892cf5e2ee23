"""The few words that shape alone cannot tell from a unit's name, in the languages that builders export."""

import re

POINTS = r"(?:pts?|points?|point\(s\)|punkte?n?|pkte?|puntos?|ptos|punt[io]|punten|pontos?|punkt\w{1,2}|ポイント|p)"


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE | re.VERBOSE)


CATEGORY = _any_of(
    r"""(?: hq | qg | troop | troupe | tropa | elite | élite | fast\ attack | heavy\ support | flyer | fortification
    | (?:dedicated\ )?transport | lords?\ of\ war | character | (?:epic\ )?hero(?:es)? | leader | lord | battle\ ?line
    | core | special | rare | infantry | cavalry | vehicle | monster | mounted | beast | swarm | artillery | behemoth
    | war\ machine | allies | allied | mercenaries | auxiliary | auxiliaries | other(?:\ datasheet)? | endless\ spell
    | (?:faction\ )?terrain | regiments?\ of\ renown | personnage | ligne | personaje | personaggi | charaktermodelle
    )s?(?:\ units?)?"""
)
# By itself in an export, "Heavy" or "Fast" is the end of a wrapped rule.
TYPED_CATEGORY = _any_of(rf"{CATEGORY.pattern} | heavy | heavies | fast | support | chars? | fa | hs | low | dt")
# The blanks in our own hints.
PLACEHOLDER = re.compile(r"UNIT|WARGEAR|POINTS|CATEGORY")
# Says which other unit the one above goes with, and may give that unit's number or price.
ATTACHMENT = _any_of(r"\W*(?: leading | led\ by | supporting | (?:attached|joined)\ (?:to|by) | embarked\ [io]n )\b")
CREDIT = re.compile(r"(?:Exported|Created|Generated) (?:with|by) |Exporté avec |Exportiert |(?:App|Data) Version")
# These order a list without saying what its units are.
GROUP = _any_of(r"(?:warband|regiment|régiment|attached\ unit)\ \#?\d+ | general['’]s\ regiment | attached\ units")
BATTLE_SIZE = _any_of(
    r"""(?:battle\ size\W+)?(?: combat\ patrol | incursi[oó]ne? | strike\ force | onslaught | force\ de\ frappe
    | fuerza\ de\ (?:choque|ataque) | forza\ d['’]attacco | einsatzverband | (?:points?\ )?limit )"""
)
TOTAL = _any_of(
    rf"""(?:army\ |grand\ |list\ )?(?:totale?s?|sum|summe|gesamt(?:summe|punkte)?|points\ d['’]armée|army\ points)
    (?:\ (?:army|list|cost|{POINTS}))*"""
)
SUBTOTAL = _any_of(rf"sub[-\ ]?total.* | zwischensumme | sous-total | (?:{CATEGORY.pattern})\ total")
# Labels of lines that belong to the unit above, or to the whole list, even when they carry a price.
UPGRADE = _any_of(
    r"""(?: enhancement | upgrade | optimisation | amélioration | verbesserung | mejora | potenziamento | selection
    | wargear | option | warlord | art[ei]fact | relic | (?:command|heroic)\ trait )s?"""
)
NOTE = _any_of(
    rf"""(?: rule | special\ rule | abilitie | categorie | profile | note | battle\ size | detachment | faction | army
    | name | player | drop | wound | (?:points?\ )?limit | attached\ as | reinforcement\ points | {POINTS} )s?"""
)
