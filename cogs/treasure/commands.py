"""The `/treasure` slash commands."""

from typing import cast

from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_live_screen
from bot.ui import PublicScreen, format_events, format_subtext
from cogs.treasure import acquisition_views, add_item_views, autocomplete, item_lists, private_views
from cogs.treasure.item_lists import ItemListCursor
from rules.crew import Role
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.search import resolve_name
from rules.ships.acquisition import load_acquisition_tables
from rules.treasure import creation, inventory, manual_entry, stat_lines, tables
from rules.treasure.models import HOLD_ID, TreasureCache
from rules.treasure.purchases import PurchaseRequest
from rules.treasure.stats import CraftsmanshipGrade, ItemType
from rules.treasure.tables import OriginId

_ITEM_TYPE_CHOICES = {row.id: row.name for row in tables.load_generator_tables().types.rows}
_CRAFTSMANSHIP_CHOICES = {row.id: row.name for row in tables.load_generator_tables().craftsmanship.rows}
_ORIGIN_CHOICES = {row.id: row.name for row in tables.load_generator_tables().origins.rows}
_MARK_CHOICES = {row.id: row.name for row in tables.get_marks_by_id().values()}
_AVAILABILITY_CHOICES = {row.id: row.name for row in load_acquisition_tables().availability.rows}
_SCALE_CHOICES = {row.id: f"{row.name} ({row.summary})" for row in load_acquisition_tables().scale.rows}


class TreasureCog(FeatureGroupCog, name="treasure", group_description="Loot, equipment, and who carries what"):
    """The `/treasure` commands."""

    @slash_command(
        "roll",
        Role.GM,
        choices={
            "type": _ITEM_TYPE_CHOICES,
            "origin": _ORIGIN_CHOICES,
            "craftsmanship": _CRAFTSMANSHIP_CHOICES,
            "mark": _MARK_CHOICES,
        },
        autocomplete={"base": autocomplete.get_base_item_choices},
        warm_up={},
    )
    def roll_treasure(
        self,
        ctx: Context,
        type: str | None = None,  # noqa: A002
        origin: str | None = None,
        craftsmanship: str | None = None,
        count: Range[int, 1, creation.MAX_CACHE_ITEMS] = 1,
        base: str | None = None,
        mark: str | None = None,
        hide_curses: bool = True,
    ) -> Response:
        """Roll treasure, privately until you post it. Whatever you leave out is rolled.

        Args:
            type: The sort of item
            origin: Ancient Miracle is archeotech, and Alien Technology is xenos
            craftsmanship: Its craftsmanship
            count: How many items, up to 50. Several make a cache
            base: The item to start from, such as Power Axe
            mark: A particular miracle, xenos construction or curse
            hide_curses: Keep each curse from the players until you reveal it. On unless you say otherwise
        """
        request = creation.build_treasure_request(
            cast("ItemType | None", type),
            cast("OriginId | None", origin),
            cast("CraftsmanshipGrade | None", craftsmanship),
            autocomplete.resolve_base_item(ctx, base) if base else None,
            mark or "",
        )
        item_or_cache = creation.create_unposted_treasure(ctx.game, request, count, hide_curses=hide_curses)
        if isinstance(item_or_cache, TreasureCache):
            return private_views.build_cache_screen(ctx.game, item_or_cache)
        return private_views.build_item_screen(ctx.game, item_or_cache)

    @slash_command(
        "hold",
        Role.ANYONE,
        autocomplete={"item": autocomplete.get_item_choices, "whose": lambda ctx: item_lists.get_list_names(ctx.game)},
    )
    def show_hold(
        self, ctx: Context, item: str | None = None, whose: str | None = None, page: Range[int, 1, 1000] = 1
    ) -> Response:
        """See what is in the hold or carried. Open an item to give, rename, break or discard it.

        Args:
            item: Go straight to one item
            whose: An explorer's things, in place of the hold
            page: The page of the list to open
        """
        if item:
            selected_item = autocomplete.resolve_item(ctx, item)
            return private_views.build_item_screen(ctx.game, selected_item, ItemListCursor(selected_item.holder))
        list_id = resolve_name(whose, item_lists.get_list_names(ctx.game), "explorer") if whose else HOLD_ID
        return private_views.build_item_list_screen(ctx.game, ItemListCursor(list_id, page - 1))

    @slash_command(
        "give",
        Role.EXPLORER,
        permission_text="The item's keeper",
        autocomplete={"item": autocomplete.get_item_choices, "to": autocomplete.get_recipient_choices},
    )
    def give_item(
        self,
        ctx: Context,
        item: str | None = None,
        to: str | None = None,
        quantity: Range[int, 1, inventory.MAX_QUANTITY] | None = None,
    ) -> Response:
        """Hand an item to an explorer, or stow it in the hold.

        Args:
            item: What to give
            to: Who gets it
            quantity: How many of a stack. All, unless you say
        """
        game = ctx.game
        recipient = autocomplete.resolve_recipient(ctx, to) if to else None
        if not item:
            default_holder_id = game.current_explorer.id if game.current_explorer and not game.is_gm else HOLD_ID
            return private_views.build_item_list_screen(
                game, ItemListCursor(default_holder_id), format_subtext("Pick the item, and then who gets it.")
            )
        selected_item = autocomplete.resolve_item(ctx, item)
        if not to:
            inventory.require_item_permission(game, selected_item)
            return private_views.build_item_screen(game, selected_item)
        was_unposted = not selected_item.posted
        transferred_item = inventory.transfer_item(game, selected_item, recipient, quantity)
        if was_unposted:
            game.queue_post(transferred_item)
        return PublicScreen(format_events(game, game.events))

    @slash_command(
        "add",
        Role.EXPLORER,
        choices={"type": _ITEM_TYPE_CHOICES, "craftsmanship": _CRAFTSMANSHIP_CHOICES},
        autocomplete={
            "name": lambda ctx: autocomplete.prepend_search_text(autocomplete.get_base_item_choices(ctx), ctx),
            "to": autocomplete.get_recipient_choices,
        },
    )
    def add_item(
        self,
        ctx: Context,
        name: Range[str, 1, MAX_NAME_LENGTH] | None = None,
        type: str | None = None,  # noqa: A002
        to: str | None = None,
        craftsmanship: str = "common",
        quantity: Range[int, 1, inventory.MAX_QUANTITY] = 1,
        damage: Range[str, 1, stat_lines.MAX_STAT_LINE_LENGTH] | None = None,
        penetration: Range[int, 0, stat_lines.MAX_PENETRATION] | None = None,
        qualities: Range[str, 1, 150] | None = None,
        range: Range[int, 1, stat_lines.MAX_RANGE] | None = None,  # noqa: A002
        rate_of_fire: Range[str, 1, 12] | None = None,
        clip: Range[int, 1, stat_lines.MAX_CLIP] | None = None,
        reload: Range[str, 1, 12] | None = None,
        armour: Range[str, 1, 100] | None = None,
        weight: Range[float, 0, stat_lines.MAX_WEIGHT] | None = None,
        note: Range[str, 1, inventory.MAX_NOTE_LENGTH] | None = None,
    ) -> Response:
        """Record an item that you already have. A suggested name brings its profile with it.

        Args:
            name: What it is called
            type: The sort of item, if its name and numbers do not say
            to: Who has it. You, or for a GM the hold
            craftsmanship: Its craftsmanship. Numbers that you type are taken as final
            quantity: How many
            damage: Such as 1d10+4 R, or a whole profile: Melee; 1d10+2 R; Pen 2; Tearing
            penetration: Its Penetration
            qualities: Such as Balanced, Tearing
            range: In metres
            rate_of_fire: Such as S/3/-
            clip: Shots in a clip
            reload: Such as Full
            armour: Such as 4, or Body 5, Arms and Legs 3
            weight: In kg
            note: Anything else. Everyone can read it
        """
        default_recipient = None if ctx.game.is_gm else ctx.game.current_explorer
        recipient = autocomplete.resolve_recipient(ctx, to) if to else default_recipient
        item_type, grade = cast("ItemType | None", type), cast("CraftsmanshipGrade", craftsmanship)
        profile_input = manual_entry.ProfileInput(
            damage or "",
            penetration,
            qualities or "",
            range,
            rate_of_fire or "",
            clip,
            reload or "",
            armour or "",
            weight,
        )
        if name is None:
            if profile_input != manual_entry.ProfileInput() or note:
                raise UserError("Give the item a name too.")
            return add_item_views.build_add_item_modal(ctx.game, recipient, item_type, grade, quantity)
        item = manual_entry.build_item(name, item_type, grade, profile_input)
        if not item_type and profile_input == manual_entry.ProfileInput():
            manual_entry.reject_misspelled_name(item)
            if item.has_no_profile and (ctx.game.is_gm or (recipient and ctx.game.can_edit_sheet(recipient))):
                return add_item_views.build_add_item_modal(ctx.game, recipient, None, grade, quantity, name, note)
        return build_live_screen(
            ctx.game, manual_entry.add_manual_item(ctx.game, item, recipient, quantity, note or "")
        )

    @slash_command(
        "acquire",
        Role.EXPLORER,
        choices={
            "availability": _AVAILABILITY_CHOICES,
            "scale": _SCALE_CHOICES,
            "craftsmanship": _CRAFTSMANSHIP_CHOICES,
            "type": _ITEM_TYPE_CHOICES,
        },
        autocomplete={"item": autocomplete.get_purchasable_item_choices, "to": autocomplete.get_recipient_choices},
    )
    def acquire_item(
        self,
        ctx: Context,
        item: Range[str, 1, MAX_NAME_LENGTH] | None = None,
        availability: str | None = None,
        scale: str | None = None,
        craftsmanship: str | None = None,
        quantity: Range[int, 1, inventory.MAX_QUANTITY] | None = None,
        type: str | None = None,  # noqa: A002
        commerce: Range[int, -20, 20] = 0,
        modifier: Range[
            int, -acquisition_views.MAX_ACQUISITION_MODIFIER, acquisition_views.MAX_ACQUISITION_MODIFIER
        ] = 0,
        roll: Range[int, 1, 100] | None = None,
        to: str | None = None,
    ) -> Response:
        """Test Profit Factor to buy something. On a pass it is delivered to you.

        Args:
            item: An item of the armoury, or anything that you name
            availability: The armoury's, or else Scarce. Only a GM can make it easier
            scale: Follows from the quantity, unless you say
            craftsmanship: Common, unless you say
            quantity: How many. One, or as many as the scale buys
            type: The sort of item, for something that the tables do not have
            commerce: Degrees won in an opposed Commerce Test, or minus the degrees lost
            modifier: Any other modifier
            roll: A d100 that you rolled by hand
            to: Who gets it. You, or for a GM the hold
        """
        if item is None:
            return acquisition_views.build_equipment_list_screen(ctx)
        recipient = autocomplete.resolve_recipient(ctx, to) if to else None
        request = PurchaseRequest(
            item,
            item_type=cast("ItemType | None", type),
            availability=availability,
            scale=scale,
            grade=cast("CraftsmanshipGrade | None", craftsmanship),
            quantity=quantity,
            commerce=commerce,
            modifier=modifier,
            roll=roll,
            holder_id=(recipient.id if recipient else HOLD_ID) if to else None,
        )
        return acquisition_views.run_purchase(ctx.game, request)

    @slash_command(
        "equipment",
        Role.ANYONE,
        creates_campaign=False,
        autocomplete={"item": autocomplete.get_equipment_choices},
        warm_up={"item": "Boltgun"},
    )
    def look_up_equipment(self, ctx: Context, item: str | None = None) -> Response:
        """Look up a weapon, armour, implant or tool in the armoury.

        Args:
            item: One item, for its full profile
        """
        if not item:
            return acquisition_views.build_equipment_list_screen(ctx)
        return acquisition_views.build_equipment_screen(ctx, autocomplete.resolve_equipment(ctx, item))
