"""Find the total that a text list states, and take out the lines above the units that only look like units."""

from parser.rosters import words
from parser.rosters.entries import Entry, Kind

_BATTLE_SIZE_STEP = 500
_MOST_TITLE_LINES = 4


def take_title(entries: list[Entry], by_hand: bool) -> tuple[int | None, list[Entry]]:
    """The stated total, and the entries without the title and the battle size."""
    priced = [index for index, entry in enumerate(entries) if entry.kind is Kind.PRICED]
    leading = _leading(entries, priced)
    sizes = [index for index in priced[:_MOST_TITLE_LINES] if _is_battle_size(entries, index, priced, leading, by_hand)]
    units = [index for index in priced if index not in sizes]
    has_title = bool(units) and (
        any(units[0] < size for size in sizes) or (units[0] in leading and _is_title(entries, units, by_hand))
    )
    dropped = sizes + units[:1] if has_title else sizes
    totals = [entry.points for entry in entries if entry.kind is Kind.TOTAL and entry.points]
    stated = max(totals) if totals else entries[units[0]].points if has_title else _banner(entries)
    return stated, [entry for index, entry in enumerate(entries) if index not in dropped]


def _leading(entries: list[Entry], priced: list[int]) -> list[int]:
    """The priced lines above the first thing that is surely a unit or a category."""
    leading = []
    for index in priced[:_MOST_TITLE_LINES]:
        entry = entries[index]
        below = entries[index + 1 : index + 2]
        has_wargear = any(other.line.bullet and other.kind is Kind.OTHER for other in below)
        if has_wargear or entry.line.bullet or words.CATEGORY.fullmatch(entry.category):
            break
        if any(above.kind is Kind.HEADING and words.CATEGORY.fullmatch(above.name) for above in entries[:index]):
            break
        leading.append(index)
    return leading


def _is_battle_size(entries: list[Entry], index: int, priced: list[int], leading: list[int], by_hand: bool) -> bool:
    entry = entries[index]
    if entry.points % _BATTLE_SIZE_STEP or not entry.points or entry.models or entry.wargear:
        return False
    if words.BATTLE_SIZE.fullmatch(entry.name):
        return index in leading or index in priced[:2]
    # In any other language: a round number between the title and the first heading.
    if by_hand or index not in leading or index <= priced[0] + 1:
        return False
    adds_up_without = entries[priced[0]].points == sum(entries[other].points for other in priced[1:] if other != index)
    return adds_up_without or (entry.points > _BATTLE_SIZE_STEP and _heading_follows(entries, index))


def _is_title(entries: list[Entry], units: list[int], by_hand: bool) -> bool:
    first, *others = units
    title = entries[first]
    prices = [entries[index].points for index in others if not entries[index].line.bullet]
    prices = prices or [entries[index].points for index in others]
    if not prices or title.points < max(prices):
        return False
    is_plain = not title.models and not title.wargear
    if title.points == sum(prices) and is_plain:
        stands_apart = any(entry.line.text or not by_hand for entry in entries[first + 1 : others[0]])
        if len(prices) > 2 or stands_apart or entries[others[0]].category:
            return True
    if any(entry.kind is Kind.TOTAL for entry in entries[:first]):
        return False
    if by_hand:
        is_sorted = bool(entries[others[0]].category) or _heading_follows(entries, first)
        return is_plain and is_sorted and title.points >= max(sum(prices), _BATTLE_SIZE_STEP)
    is_army_sized = title.points >= _BATTLE_SIZE_STEP and title.points >= 0.8 * sum(prices)
    return (
        _heading_follows(entries, first)
        or (is_army_sized and others[0] > first + 1)
        or (is_army_sized and is_plain and len(prices) > 2)
    )


def _heading_follows(entries: list[Entry], index: int) -> bool:
    """Whether a heading comes before any unit with wargear, and hardly any priced line does."""
    priced = 0
    for entry in entries[index + 1 :]:
        if entry.kind is Kind.HEADING:
            return True
        priced += entry.kind is Kind.PRICED
        if priced > 1 or entry.wargear or entry.line.bullet in ("•", "◦"):
            break
    return False


def _banner(entries: list[Entry]) -> int | None:
    """The price on a first line such as "++ Rust Host [GF 2000pts] ++", unless that only heads one part."""
    banners = [entry for entry in entries if entry.kind is Kind.HEADING and entry.points]
    if not banners or words.CATEGORY.fullmatch(banners[0].name):
        return None
    first, *others = banners
    depth = first.line.text.partition(" ")[0]
    has_peers = any(other.line.text.partition(" ")[0] == depth for other in others)
    return None if has_peers else first.points
