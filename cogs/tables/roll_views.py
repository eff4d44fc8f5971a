"""The result of a roll on a table, and the buttons that post it and apply its effects."""

from bot.core.context import Context, Response
from bot.core.controls import control_handler
from bot.ui import (
    PRIMARY,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    format_events,
    format_subtext,
    truncate_text,
)
from rules.campaign.engine import run_scene
from rules.crew import Explorer, Role
from rules.custom_tables import services
from rules.custom_tables.models import TableResult
from rules.custom_tables.projections import SecretMask
from rules.table_overrides import CustomTable

_MAX_TEXT_LENGTH, _MAX_EFFECTS_LENGTH, _MAX_EVENT_COUNT = 2_200, 500, 12
_SECRET_SCENE_TITLE = "The GM's roll"


def roll_and_respond(
    ctx: Context, table: CustomTable, modifier: int = 0, explorer: Explorer | None = None, *, apply: bool = True
) -> Response:
    game = ctx.game
    explorer = explorer or (None if game.is_gm else game.current_explorer)
    result, may_apply = services.roll_table(game, table, modifier, [explorer.id] if explorer else [])
    lines = _apply_effects(ctx, result) if apply and may_apply and game.role >= Role.EXPLORER else None
    if result.effects or not result.is_public:
        services.save_result(game, result)
    return _build_result_screen(result, lines, force_new_message=True)


def _apply_effects(ctx: Context, result: TableResult) -> ScreenPart:
    """Run the pending effects of `result`, and return the lines for their log events."""
    game, first_event_index = ctx.game, len(ctx.game.events)
    if not result.effects:
        return None
    effects, result.effects = result.effects, []
    scene = run_scene(game, result.table_name if result.is_public else _SECRET_SCENE_TITLE, *effects)
    return [
        format_events(
            game, game.events[first_event_index:], include_secrets=not result.is_public, limit=_MAX_EVENT_COUNT
        ),
        format_subtext("The rest waits for an answer in the channel.") if scene.waiting else None,
    ]


def _build_result_screen(result: TableResult, lines: ScreenPart, *, force_new_message: bool = False) -> Response:
    effects_text = truncate_text("; ".join(result.effect_descriptions), _MAX_EFFECTS_LENGTH)
    parts: list[ScreenPart] = [
        t"### {result.table_name}",
        truncate_text(result.text, _MAX_TEXT_LENGTH),
        format_subtext(result.dice_text),
        t"**{'Not applied yet' if result.effects else 'Effect'}:** {effects_text}" if effects_text else None,
        lines,
        None if result.is_public else _post_result.build_button(result, "Post to channel", style=PRIMARY),
        _apply_result.build_button(result, "GM: apply the effects") if result.effects else None,
    ]
    if result.is_public:
        return PublicScreen(parts, force_new_message=force_new_message)
    return PrivateScreen(parts, accent=Accent.SECRET, force_new_message=force_new_message)


@control_handler("table.apply", TableResult, Role.GM)
def _apply_result(ctx: Context, result: TableResult) -> Response:
    return _build_result_screen(result, _apply_effects(ctx, result))


@control_handler("table.post", TableResult, Role.GM)
def _post_result(ctx: Context, result: TableResult) -> Response:
    result.is_public = True
    result.effect_descriptions = list(map(SecretMask(ctx.game).mask_text, result.effect_descriptions))
    ctx.game.log_note(f"{result.table_name}: {' '.join(result.text.split()) or result.dice_text}")
    return _build_result_screen(result, None)
