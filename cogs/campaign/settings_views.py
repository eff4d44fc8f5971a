"""`/campaign settings`: the screen that shows a campaign's settings."""

from bot.ui import Accent, PrivateScreen, format_count, format_subtext
from rules.game import Game


def _format_interval(hours: int) -> str:
    return f"after {format_count(hours, 'hour')}" if hours else "off"


def build_settings_screen(game: Game) -> PrivateScreen:
    campaign = game.campaign
    joining_text = "open to anyone" if campaign.joining_open else "a GM adds explorers"
    preview_text = "the GM sees each first" if campaign.preview_events else "shown to the players at once"
    is_reminder_late = 0 < campaign.deadline_hours <= campaign.reminder_hours
    return PrivateScreen(
        t"### Settings",
        t"Name: **{campaign.name}**",
        t"Joining: **{joining_text}**",
        t"Warp events: **{preview_text}**",
        t"Reminder: **{_format_interval(campaign.reminder_hours)}**",
        t"Deadline: **{_format_interval(campaign.deadline_hours)}**",
        format_subtext("The reminder is not before the deadline, so players get no warning.")
        if is_reminder_late
        else None,
        t"Began: **{game.calendar.format_date(0)}**",
        accent=Accent.SECRET,
    )
