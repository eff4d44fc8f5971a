"""Adverse behaviours of the real Discord that a test can enable. All are disabled by default."""

from dataclasses import dataclass


@dataclass
class DiscordConditions:
    """Set channel access on a FakeGuild, and gateway faults with `create_guild` and `invalidate_session`."""

    uplink_bits_per_second: float | None = None  # shared by all requests; the 3 s deadline includes the upload
    rate_limit_interval: int | None = None  # every nth message request is answered with a short 429
    old_message_edit_interval: float | None = None  # seconds between channel edits; earlier ones get 429 and 30046
    replies_need_attach_files: bool = False  # Discord's documentation supports both readings
    selects_keep_selection: bool = False  # until the message is edited, the same pick sends nothing (#4801)
    modals_cached_by_id: bool = False  # a client shows the first modal that it saw with a custom_id (#7554)
    hides_used_attachments: bool = False  # `attachments` omits the files that components refer to (#8277)
