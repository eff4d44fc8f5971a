"""The controls for using an item: ammunition, upgrades, entered numbers, powers and the Planetary Codex."""

from collections.abc import Iterator
from dataclasses import replace

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.registry import get_active_registry
from bot.core.screens import GmScreenDeclaration, build_live_screen
from bot.ui import (
    LOCK_EMOJI,
    PRIMARY,
    PublicScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    Text,
    TextField,
    format_events,
)
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.game import Game
from rules.skills import MAX_TOTAL_MODIFIER
from rules.treasure import ammunition, inventory, item_use, modifications, stat_lines, tables
from rules.treasure.manual_entry import ProfileInput
from rules.treasure.models import CODEX_BASE_ID, HOLD_ID, TreasureItem
from rules.treasure.profiles import ItemProfile
from rules.treasure.projections import ItemProjection
from rules.treasure.tables import SessionPowerId
from rules.worlds import codex
from rules.worlds.repository import resolve_ref

_MAX_TARGET = 200


def build_use_buttons(game: Game, item: TreasureItem, projection: ItemProjection) -> Iterator[ScreenPart]:
    can_manage = inventory.can_manage_item(game, item)
    can_reach = can_manage or (item.holder == HOLD_ID and game.role >= Role.EXPLORER)
    if item.design.base == CODEX_BASE_ID and item.posted and can_reach:
        yield _read_codex.build_button(item, "Read it", style=PRIMARY)
    if not can_manage or projection.profile.type == "component":
        return
    is_in_use = projection.holder and item.is_equipped
    if is_in_use and _build_test_options(projection.profile):
        yield _open_test_modal.build_button(item, "Test with it…")
    for power_id, state in projection.power_states.items():
        has_target = power_id == "damage-reroll" or item_use.list_item_skills(projection.profile)
        if state != "used" and is_in_use and has_target:
            label = item_use.SESSION_POWER_LABELS[power_id]
            yield _use_power.build_button(item, f"Cancel: {label}" if state == "armed" else label, power_id)
    if projection.ammunition:
        if item.rounds_in_clip is not None and item.spare_clips:
            yield _reload_weapon.build_button(item, "Reload")
        if ammunition.needs_resupply(item):
            yield _resupply_weapon.build_button(item, "Resupply")
        yield _open_ammunition_modal.build_button(item, "Ammunition…")
    if game.is_gm or not item.design.origin:
        yield open_numbers_modal.build_button(item, "Enter numbers…" if projection.has_no_profile else "Edit numbers…")


def build_upgrade_select(game: Game, item: TreasureItem) -> ScreenPart:
    if not inventory.can_manage_item(game, item):
        return None
    table = tables.load_upgrade_table()
    options = [
        SelectOption(upgrade_id, f"{verb} {table[upgrade_id].name}", table[upgrade_id].changes[0].rule)
        for verb, upgrade_ids in (
            ("Remove", item.design.upgrades),
            ("Fit", modifications.list_available_upgrade_ids(item)),
        )
        for upgrade_id in upgrade_ids
    ]
    return _toggle_upgrade.build_select(item, "Fit or remove an upgrade…", options) if options else None


def format_codex_world(game: Game, item: TreasureItem) -> Text | None:
    """Return the world that a Planetary Codex describes. For GM screens only."""
    if item.design.base != CODEX_BASE_ID:
        return None
    location = resolve_ref(game, item.codex_world)
    return (
        f"{LOCK_EMOJI} It describes {location.place.name}."
        if location
        else f"{LOCK_EMOJI} Choose the world that it describes with /treasure codex."
    )


def _redraw_item(ctx: Context, item: TreasureItem) -> Response:
    """Return the item's private screen if the control was on a private message, else its live screen."""
    # `private_views` imports this module, so its role-filtered item screen is reached through the registry.
    declaration = get_active_registry().find_declaration(GmScreenDeclaration, (item.kind, 0))
    if declaration and ctx.is_from_private_message:
        return declaration(ctx.game, item)
    return build_live_screen(ctx.game, item)


def _build_test_options(profile: ItemProfile) -> list[SelectOption]:
    options = [SelectOption(skill, skill) for skill in item_use.list_item_skills(profile)]
    if profile.search_modifier:
        options.append(SelectOption(item_use.SEARCH_SKILL, f"Search for it ({profile.search_modifier:+})"))
    return [replace(option, selected=index == 0) for index, option in enumerate(options)]


@control_handler("treasure.ask_test", TreasureItem, Role.EXPLORER)
def _open_test_modal(ctx: Context, item: TreasureItem) -> Response:
    return _submit_test_modal.build_modal(
        item,
        "Test with an item",
        SelectField("skill", "Skill", _build_test_options(item.get_profile())),
        TextField("modifier", "Modifier", hint="Such as -10", required=False, max_length=5),
        TextField("target", "Target number", hint="Blank: from the sheet", required=False, max_length=3),
    )


@control_handler("treasure.test", TreasureItem, Role.EXPLORER)
def _submit_test_modal(ctx: Context, item: TreasureItem) -> Response:
    game, fields = ctx.game, ctx.fields
    modifier = fields.get_int("modifier", "The modifier", -MAX_TOTAL_MODIFIER, MAX_TOTAL_MODIFIER, 0)
    target = fields.get_int("target", "The target number", 1, _MAX_TARGET, 0) or None
    item_use.roll_item_test(game, item, fields.get_text("skill"), modifier, target)
    return PublicScreen(t"### {item.name}", format_events(game, game.events), force_new_message=True)


@control_handler("treasure.read_codex", TreasureItem, Role.EXPLORER, StalenessPolicy.SHARED)
def _read_codex(ctx: Context, item: TreasureItem) -> Response:
    scene = run_scene(ctx.game, f"Reading {item.name}", codex.build_codex_check(ctx.game, item))
    return build_live_screen(ctx.game, scene, force_new_message=True)


@control_handler("treasure.power", TreasureItem, Role.EXPLORER)
def _use_power(ctx: Context, item: TreasureItem, power_id: SessionPowerId) -> Response:
    item_use.use_session_power(ctx.game, item, power_id)
    return _redraw_item(ctx, item)


@control_handler("treasure.reload", TreasureItem, Role.EXPLORER)
def _reload_weapon(ctx: Context, item: TreasureItem) -> Response:
    inventory.require_item_permission(ctx.game, item)
    ammunition.reload_weapon(item)
    inventory.log_item_note(ctx.game, item, f"{item.name} is reloaded: {ammunition.format_ammunition(item)}")
    return _redraw_item(ctx, item)


@control_handler("treasure.resupply", TreasureItem, Role.EXPLORER)
def _resupply_weapon(ctx: Context, item: TreasureItem) -> Response:
    ammunition.resupply_weapon(ctx.game, item)
    return _redraw_item(ctx, item)


@control_handler("treasure.ask_ammunition", TreasureItem, Role.EXPLORER)
def _open_ammunition_modal(ctx: Context, item: TreasureItem) -> Response:
    state_options = [
        SelectOption("working", "Working", selected=not item.jammed),
        SelectOption("jammed", "Jammed", selected=item.jammed),
    ]
    return _submit_ammunition_modal.build_modal(
        item,
        "Ammunition",
        TextField("rounds", "Shots in the clip", ammunition.get_loaded_rounds(item) or 0, max_length=7),
        TextField("spare_clips", "Spare clips", item.spare_clips, max_length=4),
        SelectField("state", "State", state_options),
    )


@control_handler("treasure.ammunition", TreasureItem, Role.EXPLORER)
def _submit_ammunition_modal(ctx: Context, item: TreasureItem) -> Response:
    ammunition.set_ammunition(
        ctx.game,
        item,
        ctx.fields.get_int("rounds", "The shots in the clip", 0, ammunition.get_clip_size(item) or 0),
        ctx.fields.get_int("spare_clips", "The spare clips", 0, ammunition.MAX_SPARE_CLIP_COUNT),
        jammed=ctx.fields.get_text("state") == "jammed",
    )
    return _redraw_item(ctx, item)


@control_handler("treasure.upgrade", TreasureItem, Role.EXPLORER)
def _toggle_upgrade(ctx: Context, item: TreasureItem, upgrade_id: str) -> Response:
    return _redraw_item(ctx, modifications.toggle_upgrade(ctx.game, item, upgrade_id))


@control_handler("treasure.ask_numbers", TreasureItem, Role.EXPLORER)
def open_numbers_modal(ctx: Context, item: TreasureItem) -> Response:
    inventory.require_item_permission(ctx.game, item)
    weapon_hint = "Such as 1d10+4 R; Pen 2; Tearing. What you leave out stays"
    fields = [
        TextField("damage", "Weapon", hint=weapon_hint, required=False, max_length=stat_lines.MAX_STAT_LINE_LENGTH),
        TextField("armour", "Armour Points", hint="Such as 4, or Body 5, Arms and Legs 3", required=False),
    ]
    if ctx.game.is_gm:
        fields.append(TextField("field_rating", "Protection Rating, for a force field", required=False, max_length=3))
    return _submit_numbers_modal.build_modal(item, "An item's numbers", *fields)


@control_handler("treasure.numbers", TreasureItem, Role.EXPLORER)
def _submit_numbers_modal(ctx: Context, item: TreasureItem) -> Response:
    fields = ctx.fields
    field_rating = (
        fields.get_int("field_rating", "The Protection Rating", 0, modifications.MAX_FIELD_RATING)
        if fields.get_text("field_rating")
        else None
    )
    profile_input = ProfileInput(damage=fields.get_text("damage"), armour=fields.get_text("armour"))
    modifications.update_item_numbers(ctx.game, item, profile_input, field_rating)
    return _redraw_item(ctx, item)
