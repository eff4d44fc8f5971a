"""Crew bans, stored as keyed hashes so that they outlast the erasure of a user's id."""

import hmac

from rules.models import Campaign

MAX_BAN_HASHES = 200
# 32 bits match many possible ids, so that a search of all ids cannot single one out, but almost never another player.
_HASH_HEX_LENGTH = 8


def _hash_user_id(campaign: Campaign, user_id: int) -> str:
    return hmac.new(campaign.ban_key.encode(), str(user_id).encode(), "sha256").hexdigest()[:_HASH_HEX_LENGTH]


def add_ban(campaign: Campaign, user_id: int, new_key: str) -> None:
    """Record a ban of `user_id`. `new_key` is a random string, used if the campaign has no key yet."""
    campaign.ban_key = campaign.ban_key or new_key
    campaign.ban_hashes = [*campaign.ban_hashes, _hash_user_id(campaign, user_id)][-MAX_BAN_HASHES:]


def is_banned(campaign: Campaign, user_id: int) -> bool:
    """Return whether the hash of `user_id` is in the ban list of `campaign`."""
    return _hash_user_id(campaign, user_id) in campaign.ban_hashes


def remove_ban(campaign: Campaign, user_id: int) -> None:
    """Remove the hash of `user_id` from the ban list of `campaign`, if present."""
    user_hash = _hash_user_id(campaign, user_id)
    campaign.ban_hashes = [other for other in campaign.ban_hashes if other != user_hash]
