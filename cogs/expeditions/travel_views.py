"""The GM's controls for an expedition's journey to its site, and its protection from the elements."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_gm_screen
from bot.ui import ScreenPart, SelectOption
from rules.campaign.calendar import require_calendar_idle
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.expeditions import exposure
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.models import Expedition


def build_travel_controls(expedition: Expedition, environment: ExpeditionEnvironment) -> Iterator[ScreenPart]:
    """Yield the controls of the More page that concern the journey."""
    options = [
        SelectOption(protection, name, selected=protection == expedition.setting.protection)
        for protection, name in exposure.PROTECTION_NAMES.items()
    ]
    yield _select_protection.build_select(expedition, "Protection from the elements…", options)
    if expedition.stage == "open":
        multiplier = exposure.get_travel_multiplier(environment.territory.traits if environment.territory else ())
        days_text = exposure.MARCH_DAYS + f" × {multiplier}" * (multiplier > 1)
        yield _march_to_site.build_button(expedition, f"March to the site ({days_text} days)")


@control_handler("expedition.protection", Expedition, Role.GM, StalenessPolicy.SHARED)
def _select_protection(ctx: Context, expedition: Expedition, protection: str) -> Response:
    exposure.issue_protection(ctx.game, expedition.setting, protection, secret=expedition.stage == "secret")
    return build_gm_screen(ctx.game, expedition) or ctx.build_summary()


@control_handler("expedition.march", Expedition, Role.GM)
def _march_to_site(ctx: Context, expedition: Expedition) -> Response:
    require_calendar_idle(ctx.game)
    run_scene(ctx.game, expedition.name, exposure.roll_march(ctx.game, expedition))
    return ctx.build_summary()
