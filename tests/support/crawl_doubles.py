"""The test doubles and sample input with which the crawler runs without Discord or database writes."""

from dataclasses import replace
from types import SimpleNamespace

from discord import AppCommandOptionType

from bot.core.live_messages import LiveMessageIndex, MessageRef
from bot.db.records import WriteBatch
from bot.db.repository import Repository
from bot.demo.simulator import _walk_components
from rules.snapshot import Query, Snapshot

# By field id, where the usual 45 is out of range
_MODAL_FIELD_VALUES = {"points": "1", "sheet": "Ilse WS 30", "stat_block": "WS 30, Wounds 9"}


def fill_modal(modal):
    for component in _walk_components(modal["components"]):
        if options := component.get("options"):
            selected_options = [option for option in options if option.get("default")] or options[:1]
            yield {
                "component": {
                    "custom_id": component["custom_id"],
                    "values": [option["value"] for option in selected_options],
                }
            }
        elif "custom_id" in component:
            value = component.get("value") or (
                _MODAL_FIELD_VALUES.get(component["custom_id"], "45") if component.get("required", True) else ""
            )
            yield {"component": {"custom_id": component["custom_id"], "value": value}}


def get_sample_value(option):
    if option.choices:
        return option.choices[0].value
    if option.type is AppCommandOptionType.boolean:
        return True
    return max(option.min_value or 1, 1) if option.type is AppCommandOptionType.integer else "1d10"


class OverlayRepository(Repository):
    """Reads the database with `rows` overlaid. It never writes, so it caches the result of each query."""

    def __init__(self, url):
        super().__init__(url)
        self.rows, self.write_batch, self._query_cache = {}, WriteBatch(), {}

    async def load_campaign(self, channel_scope, entity_key=None):
        if (channel_scope, entity_key) not in self._query_cache:
            self._query_cache[channel_scope, entity_key] = await super().load_campaign(channel_scope, entity_key)
        cached_campaign = self._query_cache[channel_scope, entity_key]
        loaded_campaign = replace(cached_campaign, snapshot=Snapshot(dict(cached_campaign.snapshot.rows)))
        if self.rows:
            await self.load_missing(loaded_campaign, Query(""))
            loaded_campaign.snapshot = Snapshot(loaded_campaign.snapshot.rows | self.rows, is_complete=True)
        return loaded_campaign

    async def load_missing(self, loaded_campaign, request):
        if (cache_key := (loaded_campaign.campaign_id, request)) not in self._query_cache:
            self._query_cache[cache_key] = Snapshot()
            await super().load_missing(replace(loaded_campaign, snapshot=self._query_cache[cache_key]), request)
        loaded_campaign.snapshot.rows |= self._query_cache[cache_key].rows
        loaded_campaign.snapshot.query_results |= self._query_cache[cache_key].query_results

    async def save_batch(self, write_batch):
        self.write_batch = write_batch


class AlwaysPostedIndex(LiveMessageIndex):
    """Reports a live message for every entity, so that each change renders the entity's public screen."""

    def find_message(self, campaign_id, entity_key):
        return MessageRef(0, 0)


class OptionNamespace(SimpleNamespace):
    def __getattr__(self, name):
        return None
