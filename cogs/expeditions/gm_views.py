"""The GM's multi-page expedition screen, and the controls that run an expedition."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.core.screens import build_screen_additions, gm_screen
from bot.shared.inputs import build_name_field
from bot.shared.removal import CONFIRM_LABEL, CONFIRMED, Confirmation, build_removal_prompt
from bot.ui import (
    DANGER,
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    PRIMARY,
    SECONDARY,
    SEPARATOR,
    SUCCESS,
    Accent,
    PrivateScreen,
    ScreenPart,
    Section,
    SelectOption,
    TextField,
    format_subtext,
    join_markdown,
)
from cogs.expeditions.encounter_views import (
    build_active_hazard_options,
    build_added_danger_options,
    build_encounter_gm_screen,
    is_triggerable,
)
from cogs.expeditions.formatting import (
    CONDITION_LABELS,
    STAGE_LABELS,
    format_dangers,
    format_gm_details,
    format_location,
    get_triggered_prefix,
    list_phenomena_and_complication,
)
from cogs.expeditions.travel_views import build_travel_controls
from rules.campaign.engine import run_effects, run_scene
from rules.crew import Role
from rules.discovery.tables import MAX_DIFFICULTY
from rules.endeavours.models import Endeavour, EndeavourSize
from rules.endeavours.tables import load_endeavour_tables
from rules.errors import UserError
from rules.expeditions import encounters, projections, services, tables
from rules.expeditions.dangers import require_hazard
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.models import MAX_HOOK_LENGTH, Encounter, Expedition
from rules.game import Game
from rules.tables import CatalogueRow

type PageName = Literal["Brief", "Dangers", "Rewards", "Change", "More"]


@dataclass(frozen=True)
class _RewardChoice(CompositeArgument):
    separator = "/"

    reward_id: str
    option_id: str | None = None


@dataclass(frozen=True)
class _PartChange(CompositeArgument):
    """The `part` to change. `select_key` is None for a button, and distinguishes the select menus of one part."""

    separator = "/"

    part: str
    select_key: str | None = None


def build_expedition_gm_screen(game: Game, expedition: Expedition, page_name: PageName = "Brief") -> PrivateScreen:
    return PrivateScreen(
        t"## {expedition.name}",
        format_subtext(
            join_markdown(
                " · ", ["For your eyes only", format_location(game, expedition), STAGE_LABELS[expedition.stage]]
            )
        ),
        SEPARATOR,
        PAGE_BUILDERS[page_name](game, expedition, ExpeditionEnvironment.from_setting(game, expedition.setting)),
        SEPARATOR,
        (
            _show_page.build_button(expedition, other_page, other_page, disabled=other_page == page_name)
            for other_page in PAGE_BUILDERS
        ),
        build_screen_additions(game, expedition),
        accent=Accent.SECRET,
    )


@gm_screen(Expedition)
def _build_default_gm_screen(game: Game, expedition: Expedition) -> PrivateScreen:
    return build_expedition_gm_screen(game, expedition)


def _build_overview_page(
    game: Game, expedition: Expedition, environment: ExpeditionEnvironment
) -> Iterator[ScreenPart]:
    yield t"*{projections.project_expedition(game, expedition).hook_text}*"
    yield [SEPARATOR, format_gm_details(game, expedition), SEPARATOR]
    is_open = expedition.stage == "open"
    yield _post_expedition.build_button(expedition, "Post to channel", style=SECONDARY if is_open else PRIMARY)
    yield _build_danger_button(expedition)


def _build_danger_button(expedition: Expedition) -> ScreenPart:
    style = DANGER if expedition.stage == "open" else SECONDARY
    return _trigger_random_danger.build_button(
        expedition, "Spring a danger", sum(expedition.sprung.values()), style=style, emoji="🎲"
    )


def _build_dangers_page(game: Game, expedition: Expedition, environment: ExpeditionEnvironment) -> Iterator[ScreenPart]:
    dangers, conditions = tables.load_site_table()[expedition.setting.site].dangers, environment.list_conditions()
    yield from format_dangers(expedition, environment)
    yield SEPARATOR
    expedition_hazards = [*(("Danger", entry) for entry in dangers.rows), *list_phenomena_and_complication(expedition)]
    yield _prepare_hazard.build_select(
        expedition,
        "Prepare a danger…",
        [
            SelectOption(hazard_row.id, get_triggered_prefix(expedition, hazard_row) + hazard_row.name, kind)
            for kind, hazard_row in expedition_hazards
        ],
        "own",
    )
    added_options = build_added_danger_options(game, expedition.setting)
    yield _prepare_hazard.build_select(expedition, "Prepare one of your own…", added_options, "added")
    condition_options = [
        SelectOption(
            condition.hazard.id,
            condition.hazard.name,
            f"{CONDITION_LABELS[condition.category]}: {condition.entry.name}",
        )
        for condition in conditions
        if condition.hazard and is_triggerable(condition.hazard)
    ]
    yield _prepare_hazard.build_select(
        expedition, "Prepare a condition…", condition_options[:MAX_SELECT_OPTIONS], "world"
    )
    yield _end_hazard.build_select(
        expedition, "End an ongoing hazard…", build_active_hazard_options(expedition.setting)
    )
    yield _build_danger_button(expedition)


def _build_rewards_page(game: Game, expedition: Expedition, environment: ExpeditionEnvironment) -> Iterator[ScreenPart]:
    for reward in expedition.rewards:
        text = t"**{reward.name}** {reward.summary}{' (house rule)' * reward.ours}"
        if reward.id in expedition.claimed:
            yield t"✅ {text}"
        elif reward.ways:
            yield text
            yield [
                _grant_reward.build_button(
                    expedition, reward_option.name, _RewardChoice(reward.id, reward_option.id), style=SUCCESS
                )
                for reward_option in reward.ways
            ]
        else:
            yield Section(
                text,
                _grant_reward.build_button(
                    expedition, "Grant…" if reward.each else "Grant", _RewardChoice(reward.id), style=SUCCESS
                ),
            )
    cache_options = [
        SelectOption(
            cache.id,
            f"Archeotech Cache, Abundance {cache.abundance}",
            "Gives 1d5+1 items. Each uses 2 Abundance, or 10 if it is a ship component",
        )
        for cache in encounters.list_archeotech_caches(game, expedition)[:MAX_SELECT_OPTIONS]
    ]
    yield _loot_cache.build_select(expedition, "Loot an Archeotech Cache…", cache_options, expedition.lootings)


def _build_options(entries: Iterable[CatalogueRow], *selected_ids: str) -> list[SelectOption]:
    return [SelectOption(entry.id, entry.name, selected=entry.id in selected_ids) for entry in entries]


def _build_change_page(game: Game, expedition: Expedition, environment: ExpeditionEnvironment) -> Iterator[ScreenPart]:
    setting, motives = expedition.setting, tables.get_motives_by_id().values()
    territories = environment.world.place.territories if environment.world else []
    yield "Choose a part, or roll it again."
    # There are more motives than one select holds.
    all_categories = tables.load_motive_tables().calls.rows
    for select_index, categories in enumerate([all_categories[:3], all_categories[3:]]):
        category_motives = [motive for motive in motives if tables.get_motive_category(motive)[0] in categories]
        placeholder = f"Motive: {', '.join(category.name for category in categories)}"
        options = _build_options(category_motives, expedition.motive)
        yield _change_part.build_select(expedition, placeholder, options, _PartChange("motive", str(select_index)))
    yield _change_part.build_select(
        expedition, "Site", _build_options(tables.load_site_table().rows, setting.site), _PartChange("site", "")
    )
    phenomena = _build_options(tables.get_phenomena_by_id().values(), *expedition.phenomena)
    yield _change_part.build_select(
        expedition, "Phenomena", phenomena, _PartChange("phenomena", ""), max_values=services.MAX_PHENOMENA
    )
    complications = _build_options(tables.load_hazard_tables().complications.rows, expedition.complication)
    yield _change_part.build_select(expedition, "Complication", complications, _PartChange("complication", ""))
    territory_options = [
        SelectOption(
            territory.id, services.format_territory_name(territory), selected=territory.id == setting.territory
        )
        for territory in territories
    ]
    yield _change_part.build_select(expedition, "Territory", territory_options, _PartChange("territory", ""))
    for part in "motive", "site", "phenomena", "complication", *["territory"] * (len(territories) > 1):
        yield _change_part.build_button(expedition, part.title(), _PartChange(part), emoji="🎲")
    yield NEW_ROW
    yield _open_hook_modal.build_button(expedition, "Reword the hook…")


def _build_more_page(game: Game, expedition: Expedition, environment: ExpeditionEnvironment) -> Iterator[ScreenPart]:
    team = encounters.get_team_ids(game, expedition)
    crew_options = [SelectOption(explorer.id, explorer.name, selected=explorer.id in team) for explorer in game.crew]
    yield (
        t"**Team**"
        if crew_options
        else format_subtext("The crew is empty. Players press Join team on the posted expedition.")
    )
    yield _set_team.build_select(expedition, "Who goes…", crew_options, max_values=len(crew_options))
    yield from build_travel_controls(expedition, environment)
    yield SEPARATOR
    if expedition.endeavour and (endeavour := game.entities.get(Endeavour, expedition.endeavour)):
        yield t"**Endeavour** {endeavour.name}: see /endeavour show."
    else:
        size_options = [
            SelectOption(row.id, row.name, f"{row.points:,} points, +{row.profit} Profit Factor")
            for row in load_endeavour_tables().sizes.rows
        ]
        yield _create_endeavour.build_select(expedition, "Make it an Endeavour…", size_options)
    difficulty_options = [SelectOption(str(level), f"Difficulty {level}") for level in range(1, MAX_DIFFICULTY + 1)]
    yield _start_card_game.build_select(expedition, "Play the site as the card game…", difficulty_options)
    if expedition.stage != "ended":
        yield _end_expedition.build_button(
            expedition,
            "Discard" if expedition.stage == "secret" else "End the expedition",
            expedition.stage,
            style=DANGER,
        )


PAGE_BUILDERS: dict[PageName, Callable[[Game, Expedition, ExpeditionEnvironment], Iterator[ScreenPart]]] = {
    "Brief": _build_overview_page,
    "Dangers": _build_dangers_page,
    "Rewards": _build_rewards_page,
    "Change": _build_change_page,
    "More": _build_more_page,
}


def _run_encounter(ctx: Context, encounter: Encounter) -> None:
    ctx.journal_subject = encounter.name
    run_effects(ctx.game, encounter)
    # The public screen omits secret events, such as a deposit found on an unrevealed world.
    if not encounter.hazard and any(event.secret for event in ctx.game.events):
        ctx.add_followup(ctx.build_summary())


@control_handler("expedition.page", Expedition, Role.GM, StalenessPolicy.BROWSE)
def _show_page(ctx: Context, expedition: Expedition, page_name: PageName) -> Response:
    return build_expedition_gm_screen(ctx.game, expedition, page_name)


@control_handler("expedition.post", Expedition, Role.GM, StalenessPolicy.SHARED)
def _post_expedition(ctx: Context, expedition: Expedition) -> Response:
    services.post_expedition(ctx.game, expedition)
    run_scene(ctx.game, expedition.name)  # runs the agenda of a site that the team left
    return build_expedition_gm_screen(ctx.game, expedition)


@control_handler("expedition.spring", Expedition, Role.GM, StalenessPolicy.SHARED)
def _trigger_random_danger(ctx: Context, expedition: Expedition, trigger_count: int) -> Response:
    game = ctx.game
    if trigger_count != sum(expedition.sprung.values()):
        raise StaleControlError
    encounter = encounters.prepare_encounter(game, expedition, encounters.roll_danger(game, expedition))
    encounters.trigger_encounter(game, encounter)
    _run_encounter(ctx, encounter)
    return build_encounter_gm_screen(game, encounter)


@control_handler("expedition.prepare", Expedition, Role.GM, StalenessPolicy.SHARED)
def _prepare_hazard(ctx: Context, expedition: Expedition, hazard_id: str) -> Response:
    encounter = encounters.prepare_encounter(ctx.game, expedition, require_hazard(ctx.game, hazard_id))
    return build_encounter_gm_screen(ctx.game, encounter)


@control_handler("expedition.lift", Expedition, Role.GM, StalenessPolicy.SHARED)
def _end_hazard(ctx: Context, expedition: Expedition, hazard_id: str) -> Response:
    run_scene(ctx.game, "Conditions change", *encounters.end_hazard(ctx.game, expedition.setting, hazard_id))
    return build_expedition_gm_screen(ctx.game, expedition, "Dangers")


@control_handler("expedition.grant", Expedition, Role.GM, StalenessPolicy.SHARED)
def _grant_reward(ctx: Context, expedition: Expedition, choice: _RewardChoice) -> Response:
    _require_posted(expedition)
    reward = tables.get_rewards_by_id()[choice.reward_id]
    if reward.each and not ctx.fields and reward.id not in expedition.claimed:
        count_field = TextField("count", f"How many {reward.each}?", 1, max_length=8)
        return _grant_reward.build_modal(expedition, reward.name, count_field, argument=choice)
    count = ctx.fields.get_int("count", f"The number of {reward.each}", 1, encounters.MAX_REWARD_COUNT, 1)
    _run_encounter(ctx, encounters.claim_reward(ctx.game, expedition, choice.reward_id, choice.option_id or "", count))
    return build_expedition_gm_screen(ctx.game, expedition, "Rewards")


@control_handler("expedition.loot", Expedition, Role.GM, StalenessPolicy.SHARED)
def _loot_cache(ctx: Context, expedition: Expedition, looting_count: int, cache_id: str) -> Response:
    if looting_count != expedition.lootings:
        raise StaleControlError
    _run_encounter(ctx, encounters.loot_cache(ctx.game, expedition, cache_id))
    return build_expedition_gm_screen(ctx.game, expedition, "Rewards")


@control_handler("expedition.change", Expedition, Role.GM, StalenessPolicy.SHARED)
def _change_part(ctx: Context, expedition: Expedition, change: _PartChange, selected_ids: list[str]) -> Response:
    services.change_expedition_part(ctx.game, expedition, change.part, selected_ids)
    return build_expedition_gm_screen(ctx.game, expedition, "Change")


@control_handler("expedition.ask_reword", Expedition, Role.GM, StalenessPolicy.BROWSE)
def _open_hook_modal(ctx: Context, expedition: Expedition) -> Response:
    hook = projections.project_expedition(ctx.game, expedition).hook_text
    name = build_name_field(expedition.name, required=False)
    text = TextField(
        "hook", "Hook", hook, "The players see this text.", required=False, max_length=MAX_HOOK_LENGTH, multiline=True
    )
    return _submit_hook.build_modal(expedition, "Reword the hook", name, text)


@control_handler("expedition.reword", Expedition, Role.GM, StalenessPolicy.SHARED, prefill=_open_hook_modal.handler)
def _submit_hook(ctx: Context, expedition: Expedition) -> Response:
    services.set_name_and_hook(ctx.game, expedition, ctx.fields.get_text("name"), ctx.fields.get_text("hook"))
    return build_expedition_gm_screen(ctx.game, expedition)


@control_handler("expedition.team", Expedition, Role.GM, StalenessPolicy.SHARED)
def _set_team(ctx: Context, expedition: Expedition, explorer_ids: list[str]) -> Response:
    services.set_team(ctx.game, expedition, explorer_ids)
    run_scene(ctx.game, expedition.name)
    return build_expedition_gm_screen(ctx.game, expedition, "More")


def _require_posted(expedition: Expedition) -> None:
    if expedition.stage == "secret":
        raise UserError(
            "The players do not know of this expedition yet. Press Post to channel on the Brief page first."
        )


@control_handler("expedition.track", Expedition, Role.GM, StalenessPolicy.SHARED)
def _create_endeavour(ctx: Context, expedition: Expedition, size: EndeavourSize) -> Response:
    _require_posted(expedition)
    run_effects(ctx.game, services.create_expedition_endeavour(ctx.game, expedition, size), first_event_index=0)
    return build_expedition_gm_screen(ctx.game, expedition, "More")


@control_handler("expedition.deal", Expedition, Role.GM, StalenessPolicy.SHARED)
def _start_card_game(ctx: Context, expedition: Expedition, difficulty: int) -> Response:
    _require_posted(expedition)
    run_effects(ctx.game, services.open_discovery_site(ctx.game, expedition, difficulty))
    return build_expedition_gm_screen(ctx.game, expedition, "More")


@control_handler("expedition.discard", Expedition, Role.GM)
def _discard_expedition(ctx: Context, expedition: Expedition, confirmation: Confirmation = None) -> Response:
    run_scene(ctx.game, "The expedition ends", *services.end_expedition(ctx.game, expedition))
    confirm_button = _discard_expedition.build_button(expedition, CONFIRM_LABEL, CONFIRMED, style=DANGER)
    return build_removal_prompt(ctx, f"Discard {expedition.name}?", confirmation, confirm_button) or ctx.build_summary()


@control_handler("expedition.end", Expedition, Role.GM, StalenessPolicy.SHARED)
def _end_expedition(ctx: Context, expedition: Expedition, shown_stage: str) -> Response:
    if shown_stage != expedition.stage:
        raise StaleControlError
    if expedition.stage == "secret":
        return _discard_expedition.handler(ctx, expedition)
    run_scene(ctx.game, "The expedition ends", *services.end_expedition(ctx.game, expedition))
    return ctx.build_summary()
