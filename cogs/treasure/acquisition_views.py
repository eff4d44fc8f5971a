"""Screens for the armoury's catalogue and for Acquisition Tests."""

from dataclasses import dataclass
from functools import partial
from typing import cast

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen
from bot.shared.inputs import build_grade_field
from bot.ui import (
    PRIMARY,
    SEPARATOR,
    Accent,
    ModalSpec,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    TextField,
    format_events,
    format_subtext,
    join_with_dots,
)
from cogs.treasure import formatting
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.entity import MAX_NAME_LENGTH
from rules.game import Game
from rules.models import Campaign
from rules.pagination import Page
from rules.ships.acquisition import build_acquisition_modifiers, get_acquisition_target, load_acquisition_tables
from rules.treasure import inventory, purchases
from rules.treasure.catalogue import TREASURE_TABLE_NAME, ArmouryEntry, get_armoury_entries
from rules.treasure.stats import CraftsmanshipGrade
from rules.worlds.ports import get_port_modifier

MAX_ACQUISITION_MODIFIER = 100
_PAGE_SIZE = 12
_AVAILABILITY_HINT = "Blank: the armoury's, or else Scarce. Only a GM can make it easier"
_SECTION_NAMES = {
    "ranged_weapons": "Ranged weapons", "melee_weapons": "Melee weapons", "grenades": "Grenades and missiles",
    "upgrades": "Weapon upgrades", "armour": "Armour", "force_fields": "Force fields", "gear": "Gear and tools",
    "cybernetics": "Cybernetics", "equipment": "Explorer's Equipment",
}  # fmt: skip


@dataclass(frozen=True)
class _CatalogueCursor(CompositeArgument):
    table_name: str
    page_index: int = 0


def build_equipment_list_screen(ctx: Context, cursor: _CatalogueCursor | None = None) -> PrivateScreen:
    """Return one page of a section of the armoury; by default the first page of the Explorer's Equipment."""
    cursor = cursor if cursor and cursor.table_name in _SECTION_NAMES else _CatalogueCursor("equipment")
    entries = [entry for entry in get_armoury_entries().values() if _get_section(entry) == cursor.table_name]
    page, game = Page.from_items(entries, cursor.page_index, _PAGE_SIZE), ctx.game
    lines = [
        (
            t"{formatting.ITEM_TYPE_EMOJI[entry.type]} **{entry.name}**",
            format_subtext(join_with_dots(_get_availability_name(entry), _format_entry_summary(entry))),
        )
        for entry in page.items
    ]
    controls: ScreenPart = format_subtext("For a full profile, name one: /treasure equipment item:")
    if ctx.loaded_campaign.campaign_id:
        options = [
            SelectOption(entry.id, entry.name, _get_availability_name(entry), formatting.ITEM_TYPE_EMOJI[entry.type])
            for entry in page.items
        ]
        section_options = [
            SelectOption(table_name, name, selected=table_name == cursor.table_name)
            for table_name, name in _SECTION_NAMES.items()
        ]
        controls = [
            _show_equipment.build_select(game.campaign, "Look one up, or acquire it…", options),
            _show_section.build_select(game.campaign, "Show another part of the armoury…", section_options),
            _show_section.build_pager(game.campaign, page, partial(_CatalogueCursor, cursor.table_name)),
            _open_acquisition_modal.build_button(game.campaign, "Acquire something else…"),
        ]
    return PrivateScreen(t"### {_SECTION_NAMES[cursor.table_name]}", lines, controls)


def build_equipment_screen(ctx: Context, entry: ArmouryEntry) -> PrivateScreen:
    profile, game = entry.build_profile(), ctx.game
    controls: ScreenPart = None
    if ctx.loaded_campaign.campaign_id:
        port_modifier = get_port_modifier(game)
        modifiers = build_acquisition_modifiers(entry.availability or purchases.DEFAULT_AVAILABILITY, "negligible")
        target = get_acquisition_target(game, [*modifiers, port_modifier])
        port_text = f", with {port_modifier.reason} {port_modifier.value:+}" if port_modifier.value else ""
        controls = [
            format_subtext(
                f"One of Common craftsmanship: roll {target} or less, "
                f"at Profit Factor {game.dynasty.profit_factor}{port_text}."
            ),
            _open_acquisition_modal.build_button(game.campaign, "Acquire…", entry.id, style=PRIMARY),
            _show_section.build_button(game.campaign, "All equipment", _CatalogueCursor(_get_section(entry))),
        ]
    return PrivateScreen(
        t"### {formatting.ITEM_TYPE_EMOJI[entry.type]} {entry.name}",
        format_subtext(join_with_dots(_get_availability_name(entry), entry.citation)),
        t"*{profile.summary}*" if profile.summary else None,
        formatting.format_profile_stats(profile),
        SEPARATOR,
        formatting.format_rule_bullets([rule.text for rule in profile.rules]),
        controls,
    )


def run_purchase(game: Game, request: purchases.PurchaseRequest) -> PublicScreen:
    effects = purchases.build_purchase_effects(game, request, get_port_modifier(game))
    scene = run_scene(game, f"Acquisition Test: {request.name}", *effects)
    if scene.waiting:
        return build_live_screen(game, scene, force_new_message=True)
    accent = Accent.GOOD if game.queued_posts else Accent.BAD
    return PublicScreen(
        t"### Acquisition Test", format_events(game, game.events), accent=accent, force_new_message=True
    )


def _get_section(entry: ArmouryEntry) -> str:
    """Return the key in _SECTION_NAMES of `entry`. A core item that a treasure table holds is listed by its type."""
    if entry.table_name != TREASURE_TABLE_NAME:
        return entry.table_name
    return ("melee_weapons" if entry.type == "melee" else entry.type) if entry.availability else ""


def _format_entry_summary(entry: ArmouryEntry) -> str:
    profile = entry.build_profile()
    if entry.table_name in ("equipment", "upgrades"):
        return profile.summary
    rule_text = profile.rules[0].text if profile.rules else ""
    has_stats = profile.weapon or profile.armour or profile.added_armour or profile.field_rating or profile.bonus
    return formatting.format_primary_stats(profile) if has_stats else profile.summary or rule_text


def _get_availability_name(entry: ArmouryEntry) -> str:
    return load_acquisition_tables().availability[entry.availability].name if entry.availability else "Scarce (assumed)"


@control_handler("treasure.section", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_section(ctx: Context, campaign: Campaign, cursor: _CatalogueCursor) -> Response:
    return build_equipment_list_screen(ctx, cursor)


@control_handler("treasure.equipment", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_equipment(ctx: Context, campaign: Campaign, equipment_id: str) -> Response:
    """Show the equipment that has `equipment_id`, or the catalogue if it is blank."""
    entry = get_armoury_entries().get(equipment_id)
    return build_equipment_screen(ctx, entry) if entry else build_equipment_list_screen(ctx)


@control_handler("treasure.ask_acquire", Campaign, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_acquisition_modal(ctx: Context, campaign: Campaign, equipment_id: str) -> ModalSpec:
    availability_options = [
        SelectOption(row.id, f"{row.name} ({row.modifier:+})") for row in load_acquisition_tables().availability.rows
    ]
    custom_item_fields: list[TextField | SelectField] = [
        TextField("name", "What", max_length=MAX_NAME_LENGTH),
        SelectField("availability", "Availability", availability_options, _AVAILABILITY_HINT, required=False),
    ]
    return _submit_acquisition_modal.build_modal(
        campaign,
        "Acquisition Test",
        *([] if equipment_id else custom_item_fields),
        build_grade_field("craftsmanship"),
        TextField("quantity", "How many", 1, "Larger amounts make the test harder", required=False, max_length=7),
        TextField("modifier", "Any other modifier", hint="Such as +10", required=False, max_length=5),
        argument=equipment_id,
    )


@control_handler("treasure.acquire", Campaign, Role.EXPLORER, StalenessPolicy.SHARED)
def _submit_acquisition_modal(ctx: Context, campaign: Campaign, equipment_id: str) -> Response:
    request = purchases.PurchaseRequest(
        get_armoury_entries()[equipment_id].name if equipment_id else ctx.fields.get_text("name"),
        availability=ctx.fields.get_text("availability") or None,
        grade=cast("CraftsmanshipGrade", ctx.fields.get_text("craftsmanship") or "common"),
        quantity=ctx.fields.get_int("quantity", "The quantity", 1, inventory.MAX_QUANTITY, 1),
        modifier=ctx.fields.get_int("modifier", "The modifier", -MAX_ACQUISITION_MODIFIER, MAX_ACQUISITION_MODIFIER, 0),
    )
    return run_purchase(ctx.game, request)
