"""Entries that are not recorded yet: those of a dry run, and those of a change that is half made (N6)."""

from typing import NamedTuple

from engine.core.events import Entry, Refusal
from engine.core.state import AnyCampaign
from engine.rulesets import rules_of
from gateway.orders.transaction import OpenCampaign


class _Draft(NamedTuple):
    line: int  # its order's place in the receipt
    entry: Entry
    unfinished: Refusal | None


class Drafts:
    def __init__(self) -> None:
        self._by_campaign: dict[int, list[_Draft]] = {}
        self._first_entries: dict[int, int] = {}  # by campaign; it names the request's message there (C35)

    def state_of(self, opened: OpenCampaign) -> AnyCampaign:
        drafts = self._by_campaign.get(opened.row.id)
        return drafts[-1].entry.campaign if drafts else opened.campaign

    def keep(self, opened: OpenCampaign, line: int, entry: Entry, *, is_dry_run: bool) -> None:
        """Record an entry, or hold it back until the change that it begins is whole."""
        drafts = self._by_campaign.setdefault(opened.row.id, [])
        drafts.append(_Draft(line, entry, _why_unfinished(entry.campaign)))
        if not is_dry_run and drafts[-1].unfinished is None:
            message = self._first_entries.setdefault(opened.row.id, drafts[0].entry.number)
            for draft in drafts:
                opened.record(draft.entry, restorable=draft.line == line, message=message)
            drafts.clear()

    def drop_unfinished(self) -> dict[int, Refusal | None]:
        """Give up the changes that were never made whole. Gives their lines, the first of each change with why."""
        dropped: dict[int, Refusal | None] = {}
        for drafts in self._by_campaign.values():
            unfinished = []
            while drafts and drafts[-1].unfinished:
                unfinished.append(drafts.pop())
            if unfinished:
                dropped |= {draft.line: None for draft in unfinished} | {unfinished[-1].line: unfinished[0].unfinished}
        return dropped


def _why_unfinished(campaign: AnyCampaign) -> Refusal | None:
    try:
        rules_of(campaign).check_whole(campaign)
    except Refusal as refusal:
        return refusal
    return None
