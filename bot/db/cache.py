"""Cache of recently read rows and query results, so that the next action usually needs one query."""

from collections import OrderedDict
from dataclasses import dataclass, field

from bot.db.columns import build_entity_record
from bot.db.records import LoadedCampaign, WriteBatch
from rules.entity import EntityKey
from rules.snapshot import EntityRecord, Query, QueryResult

MAX_CACHE_BYTES, MAX_CAMPAIGN_BYTES = 4 << 20, 2 << 20  # approximate
_ITEM_OVERHEAD_BYTES = 250  # per row, name or query


@dataclass(slots=True)
class _CacheEntry:
    entry_number: int  # the latest journal entry that this data reflects
    rows: dict[EntityKey, EntityRecord | None] = field(default_factory=dict)
    query_results: dict[Query, QueryResult] = field(default_factory=dict)
    size_bytes: int = 0

    def estimate_size(self) -> int:
        item_count = sum(1 + len(result.names) + len(query.ids or ()) for query, result in self.query_results.items())
        body_bytes = sum(len(row.body or "") for row in self.rows.values() if row)
        return _ITEM_OVERHEAD_BYTES * (item_count + len(self.rows)) + body_bytes


class ReadCache:
    """Per-campaign LRU cache of entity records and query results.

    An entry is used only while its journal entry number is the campaign's latest, which shows that no other process has
    written.
    """

    def __init__(self) -> None:
        self._entries_by_campaign: OrderedDict[str, _CacheEntry] = OrderedDict()
        self._size_bytes = 0

    def populate_snapshot(self, loaded_campaign: LoadedCampaign) -> None:
        """Copy the cached rows and query results into the snapshot of `loaded_campaign`, if they are current."""
        cached = self._entries_by_campaign.get(loaded_campaign.campaign_id)
        if cached and cached.entry_number == loaded_campaign.last_entry_number:
            loaded_campaign.snapshot.cached_rows = dict(cached.rows)
            loaded_campaign.snapshot.query_results = dict(cached.query_results)
            self._entries_by_campaign.move_to_end(loaded_campaign.campaign_id)

    def record_read(
        self,
        loaded_campaign: LoadedCampaign,
        rows: dict[EntityKey, EntityRecord | None],
        query_results: dict[Query, QueryResult],
    ) -> None:
        """Cache `rows` and `query_results`, unless the cache is newer than `loaded_campaign`."""
        cached = self._entries_by_campaign.get(loaded_campaign.campaign_id)
        if cached is None or cached.entry_number < loaded_campaign.last_entry_number:
            cached = _CacheEntry(loaded_campaign.last_entry_number)
        if cached.entry_number == loaded_campaign.last_entry_number:
            self._store_entry(
                loaded_campaign.campaign_id,
                _CacheEntry(cached.entry_number, cached.rows | rows, cached.query_results | query_results),
            )

    def record_write(self, write_batch: WriteBatch) -> None:
        """Apply the saved `write_batch` to the cached rows, and drop the query results that it may invalidate."""
        for journal_row in write_batch.journal_rows:
            campaign_id, entry_number = journal_row["campaign_id"], journal_row["number"]
            cached = self._entries_by_campaign.get(campaign_id)
            if cached and cached.entry_number == entry_number - 1:
                entity_rows = [row for row in write_batch.entity_rows if row["campaign_id"] == campaign_id]
                rows = {(row["kind"], row["id"]): build_entity_record(row) for row in entity_rows}
                kinds = {"", *(kind for kind, _ in rows)}
                results = {query: result for query, result in cached.query_results.items() if query.kind not in kinds}
                self._store_entry(campaign_id, _CacheEntry(entry_number, cached.rows | rows, results))

    def _store_entry(self, campaign_id: str, cache_entry: _CacheEntry) -> None:
        if previous_entry := self._entries_by_campaign.pop(campaign_id, None):
            self._size_bytes -= previous_entry.size_bytes
        cache_entry.size_bytes = cache_entry.estimate_size()
        if cache_entry.size_bytes <= MAX_CAMPAIGN_BYTES:
            self._entries_by_campaign[campaign_id] = cache_entry
            self._size_bytes += cache_entry.size_bytes
        while self._size_bytes > MAX_CACHE_BYTES:
            self._size_bytes -= self._entries_by_campaign.popitem(last=False)[1].size_bytes
