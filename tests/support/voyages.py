"""Voyage factories and scripted rolls for tests."""

from rules.campaign.engine import run_effects
from rules.warp import services
from rules.warp.events import BeginWarpEvent, load_warp_events
from rules.warp.models import VoyageCourse
from rules.warp.tables import WarpEventCategory
from rules.warp.voyage_effects import SailDays

CLEAR_SAILING_ROLL = 10
_D100_BY_CATEGORY = {"calamity": 5, "disaster": 15, "threat": 30, "ill_fortune": 50}  # on Table 1:2


def get_event_rolls(event_id):
    """Return the die rolls that select `event_id` on a leg with no modifiers."""
    category = load_warp_events()[event_id].category
    table_rolls = (5, 70) if category is WarpEventCategory.RISK_REWARD else (2, _D100_BY_CATEGORY[category])
    return *table_rolls, [event.id for event in load_warp_events().list_by_category(category)].index(event_id) + 1


def run_voyage(game, days=12, **course_fields):
    voyage, effects = services.begin_voyage(game, VoyageCourse(days=days, **course_fields))
    run_effects(game, voyage, *effects, first_event_index=0)
    return voyage


def create_voyage_with_event(game, event_id, days=30):
    """Return a voyage that runs `event_id` on its first day and does not continue afterwards."""
    voyage, _ = services.begin_voyage(game, VoyageCourse(days=days))
    voyage.legs = 1
    run_effects(game, voyage, SailDays(), BeginWarpEvent(event=event_id))
    return voyage
