"""Encounter screens: the GM's private preview and controls, and the public live screen once it is triggered."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.core.screens import build_gm_screen, gm_screen, public_screen
from bot.decisions import build_decision_panel, build_gm_button, build_gm_decision_panel, run_and_respond
from bot.shared.stat_block import format_stat_block
from bot.ui import (
    DANGER,
    MAX_SELECT_OPTIONS,
    PRIMARY,
    SEPARATOR,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    Text,
    format_events,
    format_subtext,
    get_explorer_name,
)
from cogs.expeditions import foe_views
from rules.campaign.engine import run_effects
from rules.crew import DEFAULT_CREW_SIZE, Role
from rules.expeditions import encounters, projections, tables
from rules.expeditions.dangers import list_dangers
from rules.expeditions.encounter_fights import FightEnemies, can_start_fight
from rules.expeditions.environment import get_hazard_rules
from rules.expeditions.models import Encounter, EnemyGroup, ExpeditionSetting
from rules.game import Game

MAX_LOG_LINES = 24


def is_triggerable(hazard: tables.HazardDefinition) -> bool:
    return bool(hazard.effects or hazard.foes or hazard.variants or hazard.lingers)


def build_active_hazard_options(setting: ExpeditionSetting) -> list[SelectOption]:
    return [
        SelectOption(hazard_id, tables.get_hazards_by_id()[hazard_id].name)
        for hazard_id in setting.in_force[-MAX_SELECT_OPTIONS:]
    ]


def build_added_danger_options(game: Game, setting: ExpeditionSetting) -> list[SelectOption]:
    dangers = list_dangers(game, tables.load_site_table()[setting.site])
    names = {danger.row.key: danger.name for danger in dangers if isinstance(danger, tables.AddedHazard)}
    return [SelectOption(key, name) for key, name in names.items()][:MAX_SELECT_OPTIONS]


@public_screen(Encounter)
def _build_encounter_screen(game: Game, encounter: Encounter) -> PublicScreen:
    projection = projections.project_encounter(encounter)
    return PublicScreen(
        t"## {projection.name}",
        t"*{projection.text}*" if projection.text else None,
        (t"⚔️ **{count} ×** {name}" for count, name in projection.enemies),
        SEPARATOR,
        format_events(game, encounter.recent, limit=MAX_LOG_LINES),
        SEPARATOR,
        build_decision_panel(game, encounter),
        _build_fight_button(encounter) if projection.enemies else None,
        build_gm_button(encounter),
        accent=Accent.GOLD if projection.is_reward else Accent.BAD,
    )


@gm_screen(Encounter)
def build_encounter_gm_screen(game: Game, encounter: Encounter) -> PrivateScreen:
    hazard, expedition = encounter.get_hazard() if encounter.hazard else None, encounter.find_expedition(game)
    indexed_groups = list(enumerate(encounter.forces))
    profile_options = {
        enemy_group.foe: SelectOption(str(index), enemy_group.name) for index, enemy_group in indexed_groups
    }
    toggle_options = [
        SelectOption(str(index), f"{'Bring on' if group.hidden else 'Hide'}: {group.count} × {group.name}")
        for index, group in indexed_groups
    ]
    return PrivateScreen(
        t"## {encounter.name}",
        _format_hazard_rules(encounter, hazard) if hazard else None,
        map(_format_enemy_group, encounter.forces),
        SEPARATOR,
        _build_preparation_controls(game, encounter, hazard)
        if hazard and not encounter.posted
        else build_gm_decision_panel(game, encounter),
        _show_enemy_profile.build_select(encounter, "A foe's profile…", list(profile_options.values())),
        _toggle_enemy_group.build_select(encounter, "Reveal or hide foes…", toggle_options),
        None
        if expedition
        else _end_hazard.build_select(
            encounter, "End an ongoing hazard…", build_active_hazard_options(encounter.setting)
        ),
        _build_fight_button(encounter),
        _trigger_encounter.build_button(encounter, "Post to channel", style=PRIMARY) if not encounter.posted else None,
        _reroll_danger.build_button(encounter, "Roll again")
        if not encounter.posted and (encounter.added_row or tables.find_site_for_hazard(encounter.hazard))
        else None,
        _return_to_expedition.build_button(
            encounter, "Back to the brief" + ", discarding this" * (not encounter.posted)
        )
        if expedition
        else None,
        accent=Accent.SECRET,
    )


def _build_fight_button(encounter: Encounter) -> ScreenPart:
    return _start_fight.build_button(encounter, "Start fight", style=DANGER) if can_start_fight(encounter) else None


@control_handler("fight.encounter", Encounter, Role.GM, StalenessPolicy.SHARED)
def _start_fight(ctx: Context, encounter: Encounter) -> Response:
    if not can_start_fight(encounter):
        raise StaleControlError
    return run_and_respond(ctx, encounter, FightEnemies())


def _format_hazard_rules(encounter: Encounter, hazard: tables.HazardDefinition) -> Iterator[Text]:
    if isinstance(hazard, tables.AddedHazard):
        yield from (hazard.rules, format_subtext("A danger that a GM added"))
        return
    table = tables.get_hazard_table(hazard)
    yield t"*{hazard.summary}*"
    yield get_hazard_rules(hazard)
    if variant := hazard.find_variant(encounter.variant):
        yield t"This time: **{variant.name}**"
    row_text = f", row {hazard.roll[0]}" if isinstance(hazard, tables.HazardRow) else ""
    yield format_subtext(f"{table.title}{row_text} · {table.format_citation(hazard)}")


def _format_enemy_group(enemy_group: EnemyGroup) -> Text:
    core_page = "" if enemy_group.creature else tables.load_foe_table()[enemy_group.foe].core
    notes = (
        " (unseen)" * enemy_group.hidden
        + f" · Fear ({enemy_group.fear})" * bool(enemy_group.fear)
        + f" · core p. {core_page}" * bool(core_page)
    )
    return t"{'🔒' if enemy_group.hidden else '⚔️'} **{enemy_group.count} ×** {enemy_group.name}{notes}"


def _build_preparation_controls(
    game: Game, encounter: Encounter, hazard: tables.HazardDefinition
) -> Iterator[ScreenPart]:
    variant = hazard.find_variant(encounter.variant)
    if not encounter.team:
        yield format_subtext(
            f"Nobody is on the team, so enemies are counted for {DEFAULT_CREW_SIZE} explorers and no sheet changes."
        )
    elif hazard.effects or hazard.onset or (variant and variant.effects):
        yield f"It affects {', '.join(get_explorer_name(game, explorer_id) for explorer_id in encounter.exposed)}."
        crew_options = [
            SelectOption(explorer.id, explorer.name, selected=explorer.id in encounter.exposed)
            for explorer in game.crew
        ]
        yield format_subtext("Leave out anyone who is sheltered, sealed or elsewhere.")
        yield _select_exposed_explorers.build_select(
            encounter, "Who is exposed to it…", crew_options, max_values=len(crew_options)
        )
    yield _select_variant.build_select(
        encounter,
        "Another version…",
        [SelectOption(other.id, other.name) for other in hazard.variants if other is not variant],
    )


@control_handler("encounter.spring", Encounter, Role.GM)
def _trigger_encounter(ctx: Context, encounter: Encounter) -> Response:
    encounters.trigger_encounter(ctx.game, encounter)
    ctx.journal_subject = encounter.name
    run_effects(ctx.game, encounter)
    return build_encounter_gm_screen(ctx.game, encounter)


@control_handler("encounter.reroll", Encounter, Role.GM)
def _reroll_danger(ctx: Context, encounter: Encounter) -> Response:
    game = ctx.game
    scope = encounter.find_expedition(game) or encounter.setting
    encounters.set_encounter_hazard(game, encounter, encounters.roll_danger(game, scope, encounter.get_hazard()))
    return build_encounter_gm_screen(game, encounter)


@control_handler("encounter.vary", Encounter, Role.GM)
def _select_variant(ctx: Context, encounter: Encounter, variant_id: str) -> Response:
    encounters.set_encounter_hazard(ctx.game, encounter, encounter.get_hazard(), variant_id)
    return build_encounter_gm_screen(ctx.game, encounter)


@control_handler("encounter.expose", Encounter, Role.GM)
def _select_exposed_explorers(ctx: Context, encounter: Encounter, explorer_ids: list[str]) -> Response:
    encounters.set_exposed_explorers(ctx.game, encounter, explorer_ids)
    return build_encounter_gm_screen(ctx.game, encounter)


@control_handler("encounter.toggle", Encounter, Role.GM)
def _toggle_enemy_group(ctx: Context, encounter: Encounter, group_index: int) -> Response:
    if effects := encounters.toggle_enemy_visibility(ctx.game, encounter, group_index):
        run_effects(ctx.game, encounter, *effects)
    return build_encounter_gm_screen(ctx.game, encounter)


@control_handler("encounter.lift", Encounter, Role.GM, StalenessPolicy.SHARED)
def _end_hazard(ctx: Context, encounter: Encounter, hazard_id: str) -> Response:
    run_effects(
        ctx.game, encounter, *encounters.end_hazard(ctx.game, encounter.setting, hazard_id), first_event_index=0
    )
    return build_encounter_gm_screen(ctx.game, encounter)


@control_handler("encounter.profile", Encounter, Role.GM, StalenessPolicy.BROWSE)
def _show_enemy_profile(ctx: Context, encounter: Encounter, group_index: int) -> Response:
    if group_index >= len(encounter.forces):
        raise StaleControlError
    enemy_group = encounter.forces[group_index]
    if enemy_group.creature:
        return PrivateScreen(
            t"## {enemy_group.name}",
            format_stat_block(enemy_group.creature.profile),
            accent=Accent.SECRET,
            force_new_message=True,
        )
    foe_screen = foe_views.build_foe_screen(ctx.game, enemy_group.foe)
    foe_screen.force_new_message = True
    return foe_screen


@control_handler("encounter.back", Encounter, Role.GM, StalenessPolicy.BROWSE)
def _return_to_expedition(ctx: Context, encounter: Encounter) -> Response:
    expedition = encounter.find_expedition(ctx.game)
    if not (expedition and (expedition_screen := build_gm_screen(ctx.game, expedition))):
        raise StaleControlError
    if not encounter.posted:
        ctx.game.entities.remove(encounter)
        ctx.game.log_note(f"Danger discarded: {encounter.name}", secret=True)
    return expedition_screen
