"""The psyker's screen, the editing of powers, and the psychic line of a sheet."""

from dataclasses import replace
from itertools import batched

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import screen_addition
from bot.shared.inputs import build_name_field
from bot.ui import (
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    PRIMARY,
    SEPARATOR,
    Accent,
    ModalSpec,
    PrivateScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    TextField,
    format_subtext,
    truncate_text,
)
from cogs.psychic import focus_views, message_views
from cogs.psychic.focus_views import FocusArgument, require_control, require_power_entry
from rules.characters.navigator_powers import DEFAULT_MASTERY, MASTERY_BONUSES
from rules.crew import MAX_TARGET_NUMBER, Explorer, Role
from rules.entity import MAX_NAME_LENGTH
from rules.game import Game
from rules.psychic import powers
from rules.psychic.area import Area, list_bystanders, set_bystanders
from rules.psychic.focus import STRENGTH_LABELS
from rules.worlds.psychic_modifiers import get_psychic_modifiers

_MAX_LIST_LENGTH, _MAX_SHEET_LIST_LENGTH = 500, 150


def has_psyker_numbers(explorer: Explorer) -> bool:
    has_power_source = bool(explorer.profile.psy_rating) or powers.is_navigator(explorer)
    return has_power_source and explorer.get_characteristic("WP") is not None


def _is_navigator_without_rating(explorer: Explorer) -> bool:
    return not explorer.profile.psy_rating and powers.is_navigator(explorer)


@screen_addition(Explorer, order=6)
def _build_powers_line(game: Game, explorer: Explorer) -> ScreenPart:
    names = ", ".join(power.name for power in powers.list_powers(explorer))
    kind = "Navigator" if _is_navigator_without_rating(explorer) else "Psychic"
    return t"**{kind} powers** {truncate_text(names, _MAX_SHEET_LIST_LENGTH)}" if names else None


def build_screen_without_psyker(game: Game) -> PrivateScreen:
    return PrivateScreen(
        t"### Psychic powers",
        "No explorer who can act has a Psy Rating. To enter one, use /psychic with the explorer option.",
        message_views.build_message_parts(game, None),
        accent=Accent.WARP,
    )


def build_psyker_screen(game: Game, psyker: Explorer) -> PrivateScreen:
    strengths, local_warp = focus_views.describe_strengths(Area(game), psyker), get_psychic_modifiers(game, psyker.id)
    kind = "Renegade" if powers.is_renegade(psyker) else "Soul-bound" if powers.is_soul_bound(psyker) else "Sanctioned"
    sustained = powers.get_sustained_ratings(psyker)
    penalty = powers.get_sustain_penalty(len(sustained))
    sustained_names, has_rating = powers.list_sustained_names(psyker), bool(psyker.profile.psy_rating)
    sustained_text = ", ".join(
        f"{name} (Psy Rating {sustained[name] - penalty})" if name in sustained else name for name in sustained_names
    )
    power_labels = [power.name + f" ({power.mastery})" * bool(power.mastery) for power in powers.list_powers(psyker)]
    rating_text = t"{kind} psyker · Psy Rating **{psyker.profile.psy_rating}**" if has_rating else t"Navigator"
    empty_text = "None yet. Add one below" + ", or make a plain test" * has_rating + "."
    bystanders, options = list_bystanders(game, psyker), focus_views.list_power_options(psyker)
    names_text, nearby_text = (
        truncate_text(", ".join(names), _MAX_LIST_LENGTH)
        for names in (power_labels, [other.name for other in bystanders])
    )
    quick_strengths = [*strengths][:3]
    return PrivateScreen(
        t"### {psyker.name}",
        rating_text + t" · Willpower **{psyker.get_characteristic('WP')}**",
        [t"**{STRENGTH_LABELS[strength]}**: {strengths[strength]}" for strength in quick_strengths],
        [
            f"{rating.reason}: {rating.value:+} Psy Rating, {bonus.value:+} on Phenomena and Perils"
            for rating, bonus in zip(local_warp.psy_rating, local_warp.perils_roll, strict=False)
            if has_rating
        ],
        t"**Powers** {names_text or empty_text}",
        t"**Sustaining** {truncate_text(sustained_text, _MAX_LIST_LENGTH)}" if sustained_names else None,
        format_subtext(
            f"Phenomena can reach: {nearby_text or 'nobody else'}."
            if has_rating
            else "Navigator powers need no Psy Rating and never cause Phenomena."
        ),
        focus_views.ask_use.build_button(psyker, "Use a power…", style=PRIMARY) if has_rating or options else None,
        NEW_ROW,
        [
            focus_views.roll_plain_test.build_button(psyker, STRENGTH_LABELS[strength], FocusArgument(strength))
            for strength in quick_strengths
        ],
        _release_power.build_select(
            psyker,
            "Stop sustaining…",
            [SelectOption(str(index), name) for index, name in enumerate(sustained_names)][:MAX_SELECT_OPTIONS],
        ),
        SEPARATOR,
        _ask_power.build_button(psyker, "Add a power…"),
        _ask_removal.build_button(psyker, "Remove…") if options else None,
        _ask_numbers.build_button(psyker, "Numbers…"),
        [
            _ask_power.build_select(psyker, "Edit a power…", batch, page_index)
            for page_index, batch in enumerate(batched(options[: powers.MAX_POWERS], MAX_SELECT_OPTIONS, strict=False))
        ],
        _build_bystander_select(game, psyker, bystanders) if game.is_gm else None,
        SEPARATOR,
        message_views.build_message_parts(game, psyker if has_rating else None),
        accent=Accent.WARP,
    )


def _build_bystander_select(game: Game, psyker: Explorer, bystanders: list[Explorer]) -> ScreenPart:
    nearby_ids = {other.id for other in bystanders}
    options = [
        SelectOption(other.id, other.name, selected=other.id in nearby_ids)
        for other in game.crew
        if other is not psyker
    ][:MAX_SELECT_OPTIONS]
    return _select_bystanders.build_select(
        psyker, "Who is nearby today…", options, min_values=0, max_values=len(options)
    )


@control_handler("psychic.nearby", Explorer, Role.GM, StalenessPolicy.SHARED)
def _select_bystanders(ctx: Context, psyker: Explorer, explorer_ids: list[str]) -> Response:
    set_bystanders(ctx.game, psyker, explorer_ids)
    return build_psyker_screen(ctx.game, psyker)


@control_handler("psychic.release", Explorer, Role.EXPLORER)
def _release_power(ctx: Context, psyker: Explorer, index: int) -> Response:
    require_control(ctx.game, psyker)
    for name in powers.list_sustained_names(psyker)[index : index + 1]:
        powers.stop_sustaining(ctx.game, psyker, name)
    return build_psyker_screen(ctx.game, psyker)


def build_numbers_modal(psyker: Explorer, order: FocusArgument | None = None) -> ModalSpec:
    """Return the modal for Willpower and Psy Rating. Submitting it also makes the test `order`, if given."""
    is_renegade = powers.is_renegade(psyker)
    kinds = [
        SelectOption("sanctioned", "Sanctioned, or an Astropath", selected=not is_renegade),
        SelectOption("renegade", "Renegade or sorcerer", "Can Push further, at greater risk", selected=is_renegade),
    ]
    willpower_field = TextField(
        "willpower", "Willpower", psyker.get_sheet_target("Willpower"), "Saved on the sheet", max_length=8
    )
    if powers.is_navigator(psyker):
        rating_field = TextField(
            "psy_rating",
            "Psy Rating",
            psyker.profile.psy_rating or None,
            "Leave blank: Navigator powers need none",
            False,
            8,
        )
    else:
        rating_field = TextField(
            "psy_rating", "Psy Rating", psyker.profile.psy_rating or None, "An Astropath starts at 2", max_length=8
        )
    return _submit_numbers.build_modal(
        psyker,
        "Psyker's numbers",
        willpower_field,
        rating_field,
        SelectField("kind", "Kind of psyker", kinds, required=False),
        argument=order,
    )


@control_handler("psychic.ask_numbers", Explorer, Role.EXPLORER, StalenessPolicy.BROWSE)
def _ask_numbers(ctx: Context, psyker: Explorer) -> Response:
    require_control(ctx.game, psyker)
    return build_numbers_modal(psyker)


@control_handler("psychic.numbers", Explorer, Role.EXPLORER)
def _submit_numbers(ctx: Context, psyker: Explorer, order: FocusArgument | None = None) -> Response:
    game, fields = ctx.game, ctx.fields
    require_control(game, psyker)
    willpower = fields.get_int("willpower", "Willpower", 1, MAX_TARGET_NUMBER)
    if powers.is_navigator(psyker):
        psy_rating = fields.get_int("psy_rating", "Psy Rating", 0, powers.MAX_PSY_RATING, 0)
    else:
        psy_rating = fields.get_int("psy_rating", "Psy Rating", 1, powers.MAX_PSY_RATING)
    powers.set_psyker_numbers(game, psyker, willpower, psy_rating, renegade=fields.get_text("kind") == "renegade")
    return focus_views.focus_power(ctx, psyker, order) if order else build_psyker_screen(game, psyker)


@control_handler("psychic.ask_power", Explorer, Role.EXPLORER)
def _ask_power(ctx: Context, psyker: Explorer, index: int | None = None) -> Response:
    require_control(ctx.game, psyker)
    new_power = powers.Power("", mastery=DEFAULT_MASTERY * _is_navigator_without_rating(psyker))
    power = new_power if index is None else powers.parse_power(require_power_entry(psyker, index))
    hints = {
        "is_opposed": "The target resists with Willpower",
        "is_full_action": "In a fight. Otherwise it is a Half Action",
        "is_divination": "Some systems resist it",
    }
    flags = [
        SelectOption(flag, label, hints[flag], selected=getattr(power, flag))
        for flag, label in powers.FLAG_LABELS.items()
    ]
    masteries = [
        SelectOption(mastery, mastery, f"+{bonus} to the test", selected=mastery == power.mastery)
        for mastery, bonus in MASTERY_BONUSES.items()
    ]
    return _submit_power.build_modal(
        psyker,
        "Navigator power" if power.mastery else "Psychic power",
        build_name_field(power.name[:MAX_NAME_LENGTH]),
        TextField("test", "Test", power.format_test(), "Such as Willpower -10, Psyniscience or None", False, 60),
        TextField("damage", "Damage", power.format_damage(), "Such as 1d10+PR E, Pen 2. PR is Psy Rating", False, 40),
        SelectField("flags", "Special rules", flags, required=False, max_values=len(flags)),
        SelectField("mastery", "Navigator mastery", masteries, "Leave empty for a psychic power", required=False),
        argument=index,
    )


@control_handler("psychic.power", Explorer, Role.EXPLORER)
def _submit_power(ctx: Context, psyker: Explorer, index: int | None = None) -> Response:
    game, fields, flags = ctx.game, ctx.fields, ctx.fields.get("flags", [])
    require_control(game, psyker)
    require_power_entry(psyker, index)
    power = powers.parse_test(powers.Power(fields.get_text("name")), fields.get_text("test"))
    power = replace(
        powers.parse_damage(power, fields.get_text("damage")),
        is_opposed="is_opposed" in flags,
        is_full_action="is_full_action" in flags,
        is_divination="is_divination" in flags,
        mastery=fields.get_text("mastery"),
    )
    powers.save_power(game, psyker, power, index)
    return build_psyker_screen(game, psyker)


@control_handler("psychic.ask_remove_power", Explorer, Role.EXPLORER, StalenessPolicy.BROWSE)
def _ask_removal(ctx: Context, psyker: Explorer) -> Response:
    require_control(ctx.game, psyker)
    batches = batched(focus_views.list_power_options(psyker)[: powers.MAX_POWERS], MAX_SELECT_OPTIONS, strict=False)
    return PrivateScreen(
        "Pick the power to remove from the sheet.",
        [_remove_power.build_select(psyker, "Remove a power…", batch, index) for index, batch in enumerate(batches)],
        _show_psyker.build_button(psyker, "Cancel"),
    )


@control_handler("psychic.show", Explorer, Role.EXPLORER, StalenessPolicy.BROWSE)
def _show_psyker(ctx: Context, psyker: Explorer) -> Response:
    require_control(ctx.game, psyker)
    return build_psyker_screen(ctx.game, psyker)


@control_handler("psychic.remove_power", Explorer, Role.EXPLORER)
def _remove_power(ctx: Context, psyker: Explorer, index: int) -> Response:
    require_control(ctx.game, psyker)
    require_power_entry(psyker, index)
    powers.remove_power(ctx.game, psyker, index)
    return build_psyker_screen(ctx.game, psyker)
