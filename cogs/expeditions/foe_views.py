"""Screens for foe stat blocks and tomb traps, private to the GM until posted."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_gm_screen
from bot.shared.fight_start import build_fight_fields, start_fight_from_fields
from bot.shared.stat_block import format_stat_block
from bot.ui import (
    DANGER,
    PRIMARY,
    SEPARATOR,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    format_subtext,
)
from rules.crew import Role
from rules.expeditions import encounters, services, tables
from rules.expeditions.fight_groups import build_foe_group
from rules.game import Game
from rules.models import Campaign


def build_foe_screen(game: Game, entry_id: str) -> PrivateScreen:
    campaign, foes, traps = game.campaign, tables.load_foe_table(), tables.load_hazard_tables().traps
    foe = foes.rows_by_id.get(entry_id)
    attacks = [entry_id] if entry_id in traps.rows_by_id else foe.attacks if foe else []
    profiled_foes = [row for row in foes.rows if not row.core and row.id not in traps.rows_by_id]
    supplement_options = [SelectOption(row.id, row.name, row.summary) for row in (*profiled_foes, *traps.rows)]
    core_options = [SelectOption(row.id, row.name, f"p. {row.core}") for row in foes.rows if row.core]
    return PrivateScreen(
        _format_foe_entry(entry_id)
        if entry_id
        else [t"## Foes and traps", "Pick one. Only you see it, until you post it."],
        SEPARATOR,
        _post_foe.build_button(campaign, "Post to channel", entry_id, style=PRIMARY) if entry_id else None,
        _ask_foe_fight.build_button(campaign, "Start fight", entry_id, style=DANGER) if foe else None,
        (
            _prepare_foe_attack.build_button(
                campaign, f"Spring: {tables.get_hazards_by_id()[attack_id].name}", attack_id, style=DANGER
            )
            for attack_id in attacks
        ),
        _show_foe.build_select(campaign, "Stars of Inequity…", supplement_options, "ours"),
        _show_foe.build_select(campaign, "In the core rulebook…", core_options, "core"),
        accent=Accent.SECRET,
    )


def _format_foe_entry(entry_id: str) -> Iterator[ScreenPart]:
    traps, foes = tables.load_hazard_tables().traps, tables.load_foe_table()
    if trap := traps.rows_by_id.get(entry_id):
        yield [t"## {trap.name}", t"*{trap.summary}*", trap.rules]
    if foe := foes.rows_by_id.get(entry_id):
        yield None if trap else [t"## {foe.name}", foe.summary]
        yield [format_stat_block(foe.profile, foe.toughness_bonus, foe.unnatural), SEPARATOR]
        attacks = [tables.get_hazards_by_id()[attack] for attack in foe.attacks if not trap]
        specials = foe.specials | {attack.name: attack.rules for attack in attacks}
        yield [t"**{name}** {rule}" for name, rule in specials.items()]
        yield t"**Gear** {', '.join(foe.gear)}" if foe.gear else None
    if foe and foe.core:
        yield format_subtext(f"Rogue Trader core rulebook p. {foe.core}. Second-hand numbers, for fights only.")
    else:
        yield format_subtext(foes.format_citation(foe) if foe else traps.format_citation(trap))


@control_handler("foe.show", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _show_foe(ctx: Context, _: Campaign, entry_id: str) -> Response:
    return build_foe_screen(ctx.game, entry_id)


@control_handler("foe.post", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _post_foe(ctx: Context, _: Campaign, entry_id: str) -> Response:
    return PublicScreen(_format_foe_entry(entry_id), accent=Accent.BAD)


@control_handler("foe.attack", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _prepare_foe_attack(ctx: Context, _: Campaign, hazard_id: str) -> Response:
    game = ctx.game
    scope = services.find_open_expedition(game) or services.build_setting(game, None)
    encounter = encounters.prepare_encounter(game, scope, tables.get_hazards_by_id()[hazard_id])
    return build_gm_screen(game, encounter) or ctx.build_summary()


@control_handler("fight.ask_foe", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _ask_foe_fight(ctx: Context, campaign: Campaign, foe_id: str) -> Response:
    return _start_foe_fight.build_modal(campaign, "Start a fight", *build_fight_fields(), argument=foe_id)


@control_handler("fight.foe", Campaign, Role.GM, StalenessPolicy.SHARED)
def _start_foe_fight(ctx: Context, _: Campaign, foe_id: str) -> Response:
    return start_fight_from_fields(ctx, build_foe_group(tables.load_foe_table()[foe_id]))
