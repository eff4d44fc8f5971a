"""The `/battle` slash commands."""

from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_live_screen
from cogs.battle.autocomplete import (
    get_addable_ship_choices,
    get_enemy_choices,
    resolve_battle,
    resolve_battle_to_change,
    resolve_foe_spec,
)
from rules.battle import gm_overrides, setup
from rules.battle.context import BattleContext
from rules.battle.generator import FoeSpec, build_balanced_foe_spec
from rules.battle.models import Battle
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.ships.models import Ship, get_flagship
from rules.text import validate_name

SIDE_LABELS = {"enemy": "The enemy", "dynasty": "The dynasty"}


class BattleCog(FeatureGroupCog, name="battle", group_description="Void battles on a tactical map"):
    """The `/battle` commands."""

    @slash_command(
        "start", Role.GM, autocomplete={"enemy": get_enemy_choices}, choices={"surprised": SIDE_LABELS}, warm_up={}
    )
    def start_battle(
        self,
        ctx: Context,
        enemy: str | None = None,
        count: Range[int, 1, 15] | None = None,
        rating: Range[int, 1, 100] | None = None,
        distance: Range[int, 1, 100] = setup.DEFAULT_START_DISTANCE,
        fleet: bool = False,
        surprised: str | None = None,
        silent: bool = False,
        name: str = "Void battle",
    ) -> Response:
        """Start a battle between the flagship and an enemy.

        Args:
            enemy: A kind of ship to make, or an NPC ship. Without it, raiders to match your strength
            count: How many to make
            rating: The skill of their crews
            distance: Void Units between the two sides: 20 unless you say
            fleet: Bring all the dynasty's ships
            surprised: The side that is caught unready in the first round
            silent: The dynasty's ships begin running silent, unseen until they fire or are found
            name: What to call the battle
        """
        game = ctx.game
        dynasty_ships = [get_flagship(game)]
        if fleet:
            fleet_ships = game.entities.find_all(Ship, public=True, open=True)
            dynasty_ships += [
                ship for ship in fleet_ships if not ship.flagship and not ship.battle and setup.can_fight(ship)
            ]
        if enemy:
            spec = resolve_foe_spec(enemy, get_enemy_choices(ctx), count or 1, rating)
        else:
            balanced_spec = build_balanced_foe_spec(game, dynasty_ships)
            spec = FoeSpec(count=count or balanced_spec.count, rating=rating or balanced_spec.rating)
        surprised_side = setup.SIDES_BY_NAME.get(surprised or "")
        battle = setup.create_battle(
            game, validate_name(name), dynasty_ships, [spec], distance=distance, surprised=surprised_side, silent=silent
        )
        run_effects(game, battle, first_event_index=0)
        return build_live_screen(game, battle)

    @slash_command(
        "show", Role.ANYONE, creates_campaign=False, autocomplete={"battle": make_entity_autocompleter(Battle)}
    )
    def show_battle(self, ctx: Context, battle: str | None = None) -> Response:
        """Bring a battle to the bottom of the channel.

        Args:
            battle: An earlier one. Without it, the one being fought
        """
        return build_live_screen(ctx.game, resolve_battle(ctx, battle))

    @slash_command(
        "add",
        Role.GM,
        autocomplete={"ship": get_addable_ship_choices, "battle": make_entity_autocompleter(Battle, open=True)},
        choices={"side": SIDE_LABELS},
    )
    def add_battle_ship(
        self,
        ctx: Context,
        ship: str = "raider",
        side: str | None = None,
        count: Range[int, 1, 14] = 1,
        rating: Range[int, 1, 100] | None = None,
        distance: Range[int, 1, 100] = setup.DEFAULT_START_DISTANCE,
        hidden: bool = False,
        name: str | None = None,
        battle: str | None = None,
    ) -> Response:
        """Bring another ship into the battle. It acts from the next round.

        Args:
            ship: A kind of ship to make, or one of the campaign's. Without it, a raider
            side: Whose side it takes. NPC ships join the enemy unless you say
            count: How many to make
            rating: The skill of their crews
            distance: Void Units from the other side: 20 unless you say
            hidden: It is running silent, and stays off the players' map until it is found
            name: What to call it
            battle: Which one, if several are being fought
        """
        game, target_battle, flagship = ctx.game, resolve_battle_to_change(ctx, battle), get_flagship(ctx.game)
        gm_overrides.require_ongoing_battle(BattleContext(game, target_battle))
        ship_names = get_addable_ship_choices(ctx) | {flagship.id: flagship.name}
        spec = resolve_foe_spec(ship, ship_names, count, rating, validate_name(name) if name else "")
        is_dynasty_ship = bool(spec.ship) and not game.entities.require(Ship, spec.ship).npc
        battle_side = setup.SIDES_BY_NAME[side or ("dynasty" if is_dynasty_ship else "enemy")]
        setup.add_ships_from_spec(game, target_battle, spec, battle_side, distance, silent=hidden)
        run_effects(game, target_battle, first_event_index=0)
        return ctx.build_summary() if hidden else build_live_screen(game, target_battle)

    @slash_command("end", Role.GM, autocomplete={"battle": make_entity_autocompleter(Battle, open=True)})
    def end_battle(self, ctx: Context, battle: str | None = None) -> Response:
        """End the battle as it stands. Damage stays, and any mutiny test follows.

        Args:
            battle: Which one, if several are being fought
        """
        game = ctx.game
        target_battle = resolve_battle_to_change(ctx, battle)
        effects = gm_overrides.end_battle(BattleContext(game, target_battle))
        run_effects(game, target_battle, *effects, first_event_index=0)
        return build_live_screen(game, target_battle)
