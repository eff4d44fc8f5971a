"""The `/explore` commands for systems, planets and creatures, and for travel within a system."""

from typing import cast

import discord
from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.ui import (
    format_count,
)
from cogs.explore import autocomplete
from cogs.explore.editor_views import (
    apply_attribute_change,
    build_editor_screen,
)
from cogs.explore.import_views import build_import_screen, format_import_summary, read_workspace
from cogs.explore.list_views import ENTITY_TYPES_BY_KIND, build_chart_list_screen
from cogs.explore.note_views import build_notes_modal
from cogs.explore.target_views import build_name_required_error, build_target_screen, find_unambiguous_node
from cogs.explore.travel_views import (
    NO_SYSTEM_MESSAGE,
    build_destination_screen,
    build_identify_modal,
    require_system,
    run_scan,
    run_survey,
    run_travel_scene,
    run_trip,
)
from cogs.explore.views import build_gm_node_screen, build_private_node_screen, require_visible_node
from rules.books import ALL_BOOKS, Book
from rules.crew import Role
from rules.dice import Dice
from rules.errors import UserError
from rules.ships.models import get_flagship
from rules.text import sanitize_line, validate_name
from rules.worlds import editor, generator, tables, travel, visibility
from rules.worlds.attributes import list_attributes
from rules.worlds.bestiary.tables import load_creature_tables
from rules.worlds.editor import create_world_entity
from rules.worlds.models import (
    MAX_NOTES_LENGTH,
    Deposit,
    LoneCreature,
    LonePlanet,
    NamedWorldPart,
    StarSystem,
)
from rules.worlds.rtw import workspace
from rules.worlds.rtw.nodes import MAX_WORKSPACE_BYTES
from rules.worlds.species import get_archetype_names, roll_lone_species
from rules.worlds.surroundings import find_current_system

NameOption = Range[str, 1, 200]
SeedOption = Range[str, 1, 100]
MAX_TRIP_DAYS = 90


def _create_seeded_dice(ctx: Context, seed_text: str) -> tuple[Dice, str]:
    """Return dice and their seed. A blank `seed_text` gives a random seed too long for players to guess."""
    seed = sanitize_line(seed_text) or ctx.game.dice.generate_seed()
    return Dice(seed), seed


_VISIBILITY_CHOICES = {
    "known": "That it is there",
    "surveyed": "What a scan or survey shows",
    "all": "Everything within it",
}


class ExploreCog(FeatureGroupCog, name="explore", group_description="Star systems, worlds, and what waits on them"):
    """The `/explore` commands."""

    @slash_command("system", Role.GM, warm_up={})
    def create_system(
        self, ctx: Context, name: NameOption = "", seed: SeedOption = "", empty: bool = False
    ) -> Response:
        """Roll a whole star system, for your eyes only.

        Args:
            name: What it is called. Left out, it gets a name
            seed: Any text or number. The same seed gives the same system
            empty: Only a star, to fill in by hand
        """
        dice, seed = _create_seeded_dice(ctx, seed)
        system = generator.generate_system(dice, name and validate_name(name), ctx.game.campaign.enabled_books)
        if empty:
            system.features, system.places, system.pirates = [], [], None
        return build_gm_node_screen(ctx.game, create_world_entity(ctx.game, system, "" if empty else seed))

    @slash_command(
        "planet",
        Role.GM,
        choices={
            "zone": {zone: zone.replace("-", " ").title() for zone in tables.ZONES},
            "habitability": {row.id: row.name for row in tables.load_planet_tables().habitabilities.rows},
        },
        warm_up={},
    )
    def create_planet(
        self, ctx: Context, name: NameOption = "", seed: SeedOption = "", zone: str = "", habitability: str = ""
    ) -> Response:
        """Roll a rocky planet on its own, for your eyes only.

        Args:
            name: What it is called. Left out, it gets a name
            seed: Any text or number. The same seed gives the same planet
            zone: How near its star it is. Left out, any
            habitability: Left out, it is rolled
        """
        dice, seed = _create_seeded_dice(ctx, seed)
        planet = generator.generate_planet(
            dice,
            cast("tables.Zone", zone) or None,
            habitability,
            name and validate_name(name),
            ctx.game.campaign.enabled_books,
        )
        return build_gm_node_screen(ctx.game, create_world_entity(ctx.game, planet, seed))

    @slash_command(
        "creature",
        Role.GM,
        choices={
            "archetype": get_archetype_names(ALL_BOOKS),
            "world": {row.id: row.name for row in load_creature_tables().worlds.rows},
        },
    )
    def create_creature(
        self, ctx: Context, name: NameOption = "", seed: SeedOption = "", archetype: str = "", world: str = ""
    ) -> Response:
        """Roll a native species with its full profile, for your eyes only.

        Args:
            name: What it is called. Left out, it gets a name
            seed: Any text or number. The same seed gives the same creature
            archetype: Left out, it is rolled. All after the first five need The Koronus Bestiary
            world: Where a Bestiary plant or beast lives. Left out, any
        """
        books = ctx.game.campaign.enabled_books
        if Book.KORONUS_BESTIARY not in books and (world or archetype not in ("", *get_archetype_names(books))):
            raise UserError("That needs The Koronus Bestiary. Switch it on with /campaign books.")
        dice, seed = _create_seeded_dice(ctx, seed)
        creature = roll_lone_species(dice, books, archetype, world)
        creature.name = validate_name(name) if name else creature.name
        return build_gm_node_screen(ctx.game, create_world_entity(ctx.game, LoneCreature(creature=creature), seed))

    @slash_command("show", Role.ANYONE, autocomplete={"name": autocomplete.suggest_names})
    def show_world(self, ctx: Context, name: NameOption = "") -> Response:
        """Open a system, world or creature. A GM sees all of it, and players see what has been revealed.

        Args:
            name: Which. Left out, the ship's system or the newest
        """
        return build_private_node_screen(ctx.game, autocomplete.resolve_node(ctx, name))

    @slash_command("list", Role.ANYONE, choices={"kind": {kind: f"{kind.title()}s" for kind in ENTITY_TYPES_BY_KIND}})
    def list_worlds(self, ctx: Context, kind: str = "") -> Response:
        """List the systems, lone planets and creatures that you know of.

        Args:
            kind: Only these
        """
        return build_chart_list_screen(ctx, kind, 0)

    @slash_command(
        "reveal", Role.GM, autocomplete={"name": autocomplete.suggest_names}, choices={"how_much": _VISIBILITY_CHOICES}
    )
    def reveal_world(self, ctx: Context, name: NameOption = "", how_much: str = "surveyed") -> Response:
        """Let the players know of a system, world or creature. Its page has a menu for smaller parts.

        Args:
            name: Which. Left out, you are asked
            how_much: Left out, what a scan or survey shows
        """
        level = visibility.parse_visibility_level(how_much)
        if not name.strip():
            return build_target_screen(ctx.game, level)
        node = autocomplete.resolve_node(ctx, name)
        visibility.set_visibility(ctx.game, node, level)
        return build_gm_node_screen(ctx.game, node)

    @slash_command("hide", Role.GM, autocomplete={"name": autocomplete.suggest_names})
    def hide_world(self, ctx: Context, name: NameOption = "") -> Response:
        """Hide a system, world or creature from the players again, with all within it.

        Args:
            name: Which. Left out, you are asked
        """
        if not name.strip():
            return build_target_screen(ctx.game, "hidden")
        node = autocomplete.resolve_node(ctx, name)
        visibility.set_visibility(ctx.game, node, "hidden")
        return build_gm_node_screen(ctx.game, node)

    @slash_command("note", Role.GM, autocomplete={"name": autocomplete.suggest_names})
    def add_world_note(
        self, ctx: Context, name: NameOption = "", text: Range[str, 1, MAX_NOTES_LENGTH] = "", for_players: bool = False
    ) -> Response:
        """Write notes on a system, world or creature.

        Args:
            name: Which. Left out, you are asked if there are several
            text: A line to add. Left out, you get a form with all the notes
            for_players: Add it to the description, which players read once the place is revealed
        """
        if not (node := find_unambiguous_node(ctx, name)):
            if text.strip():
                raise build_name_required_error(ctx.game)
            return build_target_screen(ctx.game, "note")
        if not isinstance(node.part, NamedWorldPart | StarSystem):
            raise UserError(f"{node.name} cannot hold notes. Write them on the place that it is in.")
        if not text.strip():
            return build_notes_modal(node)
        field = "description" if for_players else "notes"
        editor.update_part_text(ctx.game, node, **{field: f"{getattr(node.part, field)}\n{text.strip()}".strip()})
        return build_gm_node_screen(ctx.game, node)

    @slash_command(
        "edit",
        Role.GM,
        autocomplete={
            "name": autocomplete.suggest_names,
            "field": autocomplete.suggest_fields,
            "value": autocomplete.suggest_field_values,
        },
    )
    def edit_world(
        self,
        ctx: Context,
        name: NameOption = "",
        field: NameOption = "",
        value: NameOption = "",
        rename: NameOption = "",
    ) -> Response:
        """Set or re-roll any value, add or remove parts, or rename.

        Args:
            name: A system, world or creature. Left out, you are asked if there are several
            field: The value to change, such as Climate. Left out, you get every tool
            value: What it becomes, or Re-roll
            rename: A new name. Its moons follow
        """
        game, node = ctx.game, find_unambiguous_node(ctx, name)
        if not node:
            if field or value or rename:
                raise build_name_required_error(game)
            return build_target_screen(game, "edit")
        if value and not field:
            raise UserError("Give the field option too, to say what gets that value.")
        if rename:
            editor.update_part_text(game, node, name=rename)
        attribute = (
            autocomplete.resolve_attribute(list_attributes(game.dice, node, game.campaign.enabled_books), field)
            if field
            else None
        )
        if attribute and value:
            inputs = value.split(",") if isinstance(attribute.value, list) else [value]
            is_reroll = value.strip().casefold() in (autocomplete.REROLL_VALUE, "reroll")
            screen = apply_attribute_change(ctx, node, attribute, None if is_reroll else inputs)
            if rename and ctx.game is not game:  # the confirmation discarded the rename too
                entity = ctx.game.entities.require(type(node.entity), node.entity.id)
                editor.update_part_text(ctx.game, require_visible_node(ctx, entity, node.id), name=rename)
            return screen
        return build_editor_screen(game, node, selected_id=attribute.id if attribute else "")

    @slash_command("import", Role.GM)
    def import_rtw_file(self, ctx: Context, file: discord.Attachment) -> Response:
        """Bring systems, creatures, ships and treasures over from Rogue Trader Generator Tools, unrevealed.

        Args:
            file: A workspace that it saved (.rtw)
        """
        if file.size > MAX_WORKSPACE_BYTES:
            raise UserError(f"That file is {file.size / 2**20:.1f} MiB. The most is {MAX_WORKSPACE_BYTES >> 20} MiB.")
        hull_class = get_flagship(ctx.game).hull.hull_class
        imported = workspace.import_workspace(ctx.game, ctx.await_result(read_workspace(ctx, file, hull_class)))
        summary = format_import_summary(imported)
        if not (summary or imported.omissions):
            raise UserError("That workspace is empty, so nothing was imported.")
        if summary:
            ctx.game.log_note(f"Imported {summary}.", secret=True)
        return build_import_screen(imported, summary)

    @slash_command("scan", Role.EXPLORER, autocomplete={"name": make_entity_autocompleter(StarSystem)})
    def scan_system(self, ctx: Context, name: NameOption = "") -> Response:
        """Make a long range scan: the star and worlds, then one more fact for each degree of success.

        Args:
            name: The system. Left out, the one that the ship is in
        """
        return run_scan(ctx.game, require_system(autocomplete.resolve_node_or_ship_system(ctx, name)))

    @slash_command("survey", Role.EXPLORER, autocomplete={"name": autocomplete.suggest_nearby_places})
    def survey_world(self, ctx: Context, name: NameOption = "") -> Response:
        """Survey a world from orbit, and post what is found.

        Args:
            name: The world. Left out, the one that the ship is at
        """
        game = ctx.game
        if name.strip():
            return run_survey(game, autocomplete.resolve_node(ctx, name))
        if (system := find_current_system(game)) and game.surroundings.place:
            return run_survey(game, require_visible_node(ctx, system, game.surroundings.place))
        if game.is_gm and not system and (newest := game.entities.find_latest(LonePlanet)):
            raise UserError(
                f"A survey reveals the world to the players, so say which, such as name:{newest.world.name}."
            )
        if not system:
            raise UserError(NO_SYSTEM_MESSAGE)
        raise UserError(
            "The ship is not at any world. The Captain sets a course with /explore travel, or a GM can name one."
        )

    @slash_command("travel", Role.CAPTAIN, autocomplete={"to": autocomplete.suggest_nearby_places})
    def travel_to_place(
        self, ctx: Context, to: NameOption = "", days: Range[int, 0, MAX_TRIP_DAYS] | None = None
    ) -> Response:
        """Sail within a system, through its hazards. A GM can also move the ship to another system.

        Args:
            to: A place, or a system for its edge. Left out, you choose from a list
            days: GM only: how long it takes, instead of the usual time
        """
        if not to.strip():
            return build_destination_screen(ctx.game, days)
        return run_trip(ctx.game, autocomplete.resolve_node(ctx, to), days)

    @slash_command("linger", Role.CAPTAIN)
    def wait_in_system(self, ctx: Context, days: Range[int, 1, MAX_TRIP_DAYS] = 1) -> Response:
        """Stay where the ship is, and suffer what the system does each day.

        Args:
            days: How long. Left out, one
        """
        if not (system := find_current_system(ctx.game)):
            raise UserError(NO_SYSTEM_MESSAGE)
        return run_travel_scene(
            ctx.game, f"The ship waits {format_count(days, 'day')}", travel.build_wait_effect(ctx.game, system, days)
        )

    @slash_command("identify", Role.EXPLORER, autocomplete={"name": autocomplete.suggest_nearby_places})
    def start_ruin_identification(self, ctx: Context, name: NameOption = "") -> Response:
        """Work out who built some xenos ruins. The test is secret, so the answer may be wrong.

        Args:
            name: The world or system that they are in. Left out, the ship's system
        """
        for node in autocomplete.resolve_node_or_ship_system(ctx, name).iter_subtree():
            ruins = node.part
            if isinstance(ruins, Deposit) and ruins.category == "ruins" and node.is_revealed and not ruins.believed:
                return build_identify_modal(ctx.game, node)
        raise UserError("The explorers know of no unidentified ruins there. /explore survey finds them.")
