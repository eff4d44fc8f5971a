"""The screen parts and controls for the pending decisions of any flow."""

from bot.decisions.formatting import format_assignees
from bot.decisions.views import (
    build_decision_panel,
    build_flow_response,
    build_gm_button,
    build_gm_decision_panel,
    build_live_screen_with_gm_followup,
    build_single_decision_panel,
    run_and_respond,
)
from bot.decisions.waiting import describe_waiting

__all__ = [
    "build_decision_panel",
    "build_flow_response",
    "build_gm_button",
    "build_gm_decision_panel",
    "build_live_screen_with_gm_followup",
    "build_single_decision_panel",
    "describe_waiting",
    "format_assignees",
    "run_and_respond",
]
