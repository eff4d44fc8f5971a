"""The index of the Discord messages that hold the live screens of entities."""

import logging
from collections import OrderedDict
from dataclasses import dataclass

from bot.core.screen_dependencies import compute_content_hash
from bot.db.engine import DATABASE_ERRORS
from bot.db.live_messages import LiveMessageKey, LiveMessageRecord, load_live_messages, save_live_messages
from bot.db.repository import Repository
from bot.db.writer import CommitUnknownError
from bot.ui import Screen
from rules.entity import EntityKey

log = logging.getLogger(__name__)

MAX_LIVE_MESSAGES = 10_000


@dataclass(frozen=True, slots=True)
class MessageRef:
    """The channel id and message id of a Discord message."""

    channel_id: int
    message_id: int


class LiveMessageIndex:
    """In-memory index of the message that holds each entity's live screen. It is loaded once, at start-up.

    The controls of an evicted message still work. Until one is used, changes are posted in a new message.
    """

    def __init__(self) -> None:
        self._records_by_campaign: dict[str, dict[EntityKey, LiveMessageRecord]] = {}
        self._keys_by_message_id: dict[int, LiveMessageKey] = {}  # oldest first
        self._content_hashes: dict[int, int] = {}  # by message id; unknown after a restart
        self._unsaved_records: dict[LiveMessageKey, LiveMessageRecord | None] = {}
        self._access_warnings: OrderedDict[tuple[int, int], None] = OrderedDict()
        self._ping_messages: OrderedDict[LiveMessageKey, MessageRef] = OrderedDict()  # not saved

    async def load_messages(self, repository: Repository) -> None:
        """Index the messages that earlier processes saved."""
        for (campaign_id, entity_key), record in (await load_live_messages(repository, MAX_LIVE_MESSAGES)).items():
            self.set_message(
                campaign_id, entity_key, MessageRef(record.channel_id, record.message_id), record.dependencies
            )
        self._unsaved_records.clear()

    async def save_messages(self, repository: Repository) -> None:
        """Save the entries that have changed, if any. A database error is logged, and the next call tries again."""
        if not self._unsaved_records:
            return
        records, self._unsaved_records = self._unsaved_records, {}
        try:
            await save_live_messages(repository, records)
        except (CommitUnknownError, *DATABASE_ERRORS) as error:
            self._unsaved_records = records | self._unsaved_records
            log.warning("The live message index could not be saved: %s", type(error).__name__)

    def find_message(self, campaign_id: str, entity_key: EntityKey) -> MessageRef | None:
        """Return the message that holds the live screen of `entity_key`, or None if none is indexed."""
        record = self._records_by_campaign.get(campaign_id, {}).get(entity_key)
        return MessageRef(record.channel_id, record.message_id) if record else None

    def has_messages(self, campaign_id: str) -> bool:
        """Return whether any message of `campaign_id` is indexed."""
        return campaign_id in self._records_by_campaign

    def list_dependent_keys(self, campaign_id: str, changed_tokens: set[str]) -> list[EntityKey]:
        """Return the keys of the live screens that depend on any of `changed_tokens`, newest first."""
        records = self._records_by_campaign.get(campaign_id, {})
        return [key for key, record in reversed(records.items()) if not record.dependencies.isdisjoint(changed_tokens)]

    def set_message(
        self,
        campaign_id: str,
        entity_key: EntityKey,
        message_ref: MessageRef,
        dependencies: frozenset[str] = frozenset(),
    ) -> None:
        """Index `message_ref` as the live screen of `entity_key`, replacing any earlier entry for either.

        Evicts the oldest entry beyond MAX_LIVE_MESSAGES.
        """
        record = LiveMessageRecord(message_ref.channel_id, message_ref.message_id, dependencies)
        previous_record = self._records_by_campaign.get(campaign_id, {}).get(entity_key)
        if record != previous_record:
            self.remove_message(message_ref.message_id)
            if previous_record:
                self.remove_message(previous_record.message_id)
            self._records_by_campaign.setdefault(campaign_id, {})[entity_key] = record
            self._unsaved_records[campaign_id, entity_key] = record
        self._keys_by_message_id.pop(message_ref.message_id, None)
        self._keys_by_message_id[message_ref.message_id] = campaign_id, entity_key
        if len(self._keys_by_message_id) > MAX_LIVE_MESSAGES:
            self.remove_message(next(iter(self._keys_by_message_id)))

    def record_screen(self, campaign_id: str, message_ref: MessageRef, screen: Screen) -> None:
        """Record that `message_ref` now holds `screen`. A screen that is not live keeps the message's entry."""
        if screen.live_entity:
            self.set_message(campaign_id, screen.live_entity.key, message_ref, screen.live_dependencies)
        if message_ref.message_id in self._keys_by_message_id:
            self._content_hashes[message_ref.message_id] = compute_content_hash(screen)

    def is_screen_displayed(self, message_ref: MessageRef, screen: Screen) -> bool:
        """Return whether `message_ref` is known to hold the same text and controls as `screen`."""
        return self._content_hashes.get(message_ref.message_id) == compute_content_hash(screen)

    def remove_message(self, message_id: int) -> None:
        """Remove `message_id` from the index, if it is present."""
        if index_key := self._keys_by_message_id.pop(message_id, None):
            campaign_id, entity_key = index_key
            del self._records_by_campaign[campaign_id][entity_key]
            if not self._records_by_campaign[campaign_id]:
                del self._records_by_campaign[campaign_id]
            self._content_hashes.pop(message_id, None)
            self._unsaved_records[index_key] = None

    def record_ping(self, campaign_id: str, entity_key: EntityKey, message_ref: MessageRef) -> None:
        """Record that `message_ref` holds only a turn ping for `entity_key`."""
        self._ping_messages[campaign_id, entity_key] = message_ref
        if len(self._ping_messages) > MAX_LIVE_MESSAGES:
            self._ping_messages.popitem(last=False)

    def pop_ping(self, campaign_id: str, entity_key: EntityKey) -> MessageRef | None:
        """Remove and return the message of the last `record_ping` for `entity_key`, or None if there is none."""
        return self._ping_messages.pop((campaign_id, entity_key), None)

    def record_access_warning(self, channel_id: int, user_id: int) -> bool:
        """Return True the first time, when the user must be told that the bot has no access to the channel."""
        if (channel_id, user_id) in self._access_warnings:
            return False
        self._access_warnings[channel_id, user_id] = None
        if len(self._access_warnings) > MAX_LIVE_MESSAGES:
            self._access_warnings.popitem(last=False)
        return True
