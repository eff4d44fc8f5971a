"""Fights for tests: a scripted duel, and seeded fights that are played to the end."""

from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.characters.profile import Profile
from rules.decisions import Choice
from rules.dice import Dice
from rules.expeditions.fight_groups import build_foe_group
from rules.expeditions.tables import load_foe_table
from rules.fight import availability, orders, setup, turns, weapons
from rules.fight.availability import Order
from rules.fight.context import FightContext
from rules.fight.models import FightTurn, FoeGroup
from rules.fight.movement import engage_combatants
from rules.treasure.armoury import add_named_item
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game

SCORES = {"WS": 40, "BS": 40, "S": 30, "T": 30, "Ag": 30, "Int": 30, "Per": 30, "WP": 30, "Fel": 30}
LOADOUTS = (
    ("Boltgun", "Chainsword", "Guard Flak Armour", "2 frag grenades"),
    ("Plasma Pistol", "Power Sword", "Enforcer Light Carapace", "Stun grenade"),
    ("Lasgun", "Knife", "Flak Coat", "Smoke grenade", "Hallucinogen grenade"),
    ("Flamer", "Shock-Staff", "Guard Flak Armour", "Bolas", "Photon flash grenade"),
    ("Heavy Bolter", "Shotgun Pistol", "Hand Cannon", "Graviton Gun"),
    (),
)
TALENTS = (
    "Swift Attack", "Counter Attack", "Frenzy", "Disarm", "Assassin Strike", "Hip Shooting", "Dual Shot", "Sprint",
    "Rapid Reload", "Leap Up", "Blademaster", "Furious Assault", "Step Aside",
)  # fmt: skip
MAX_PRESSES = 3000


def equip_explorer(game, explorer, item_names, **profile_fields):
    explorer.profile = Profile(**{"characteristics": dict(SCORES), "wounds": 12, "skills": ["Dodge"]} | profile_fields)
    for name in item_names:
        add_named_item(game, explorer.id, name)


def create_group(foe_id, count=1, **fields):
    return build_foe_group(load_foe_table()[foe_id], count).model_copy(update=fields)


class Duel:
    """One explorer, number 1, against `foe_count` foes with 30 Wounds, TB 3 and no Reactions, numbered from 2."""

    def __init__(self, *item_names, distance=60, foe_count=1, talents=(), fate=0, **foe_fields):
        self.game = create_game(Dice(1), explorer_count=1)
        self.explorer = self.game.crew[0]
        equip_explorer(self.game, self.explorer, item_names, talents=list(talents))
        self.explorer.fate = fate
        profile = Profile(**{"characteristics": dict(SCORES), "wounds": 30} | foe_fields)
        group = FoeGroup(name="Foe", profile=profile, count=foe_count)
        self.fight = setup.create_fight(self.game, "Duel", [self.explorer], [group], distance=distance)
        self.fight.agenda, self.fight.round, self.fight.queue = [], 1, [2]
        self.foe = self.fight.combatants[1].character
        for state in self.fight.combatants[1:]:
            state.reaction_order = "never"
        if item_names:
            ctx = self.ctx
            weapon = next(one for one in weapons.list_weapons(ctx, ctx.combatants[1]) if one.name in item_names[0])
            weapons.hold_weapon(ctx, ctx.combatants[1], weapon)
        if distance == 1:
            engage_combatants(self.ctx.combatants[1], self.ctx.combatants[2])

    @property
    def ctx(self):
        return FightContext(self.game, self.fight)

    def get_state(self, number):
        return self.fight.combatants[number - 1]

    def perform(self, action_id, *faces, actor=1, **order_fields):
        """Take the action in a new turn, which must roll exactly `faces`. The turn is not ended."""
        self.fight.turn = FightTurn(actor=actor, half_actions=2)
        self.game.dice = ScriptedDice(*faces)
        run_effects(self.game, self.fight, *orders.perform_order(self.ctx, Order(action=action_id, **order_fields)))
        assert not self.game.dice.faces

    def choose(self, label_prefix, *faces):
        [choice] = self.fight.waiting
        self.game.dice = ScriptedDice(*faces)
        index = next(index for index, option in enumerate(choice.options) if option.label.startswith(label_prefix))
        resolution.resolve_choice(self.game, self.fight, choice, index)
        assert not self.game.dice.faces

    def get_last_target_number(self):
        return next(event.result.target for event in reversed(self.game.events) if event.fact == "tested")


def play_seeded_fight(seed):
    """Play a random fight to its end, with random legal orders and automatic turns. Return the game and the fight."""
    game, random = create_game(Dice(seed), explorer_count=1 + seed % 4), Dice(f"orders {seed}")
    for explorer in game.crew:
        if not random.roll_one_in(8):  # otherwise the sheet is empty
            talents = random.pick_distinct(TALENTS, 3)
            equip_explorer(game, explorer, random.pick_one(LOADOUTS), talents=talents, skills=["Dodge", "Medicae"])
        explorer.fate = random.roll_die(3) - 1
    rows = random.pick_distinct(load_foe_table().rows, random.roll_die(2))
    groups = [build_foe_group(row, random.roll_die(3), hidden=random.roll_one_in(5)) for row in rows]
    surprised = random.pick_one([None, None, "foes", "explorers"])
    fight = setup.create_fight(game, "Seeded", game.crew, groups, distance=random.roll_die(40), surprised=surprised)
    return play_fight(game, fight, random)


def play_fight(game, fight, random):
    """Play `fight` to its end, with orders chosen by the dice `random`. Return the game and the fight."""
    run_effects(game, fight)
    for _ in range(MAX_PRESSES):
        if not fight.get_index_fields().open:
            return game, fight
        game.events.clear()
        _press_once(game, fight, random)
    raise AssertionError(f"fight {fight.name!r} did not end within MAX_PRESSES")


def _press_once(game, fight, random):
    if fight.waiting:
        decision = fight.waiting[0]
        if isinstance(decision, Choice) and not random.roll_one_in(10):
            resolution.resolve_choice(game, fight, decision, random.roll_die(len(decision.options)) - 1)
        else:
            resolution.skip_decision(game, fight, decision)
        return
    ctx, effects = FightContext(game, fight), []
    actor = turns.require_turn(ctx)
    if random.roll_one_in(3):
        if "ready" not in fight.turn.actions and fight.turn.half_actions:
            orders.select_weapon(ctx, actor, random.pick_one(weapons.list_weapons(ctx, actor)).key)
        if rows := availability.list_available_actions(ctx, actor, ctx.find_target(actor)):
            effects = orders.perform_order(ctx, Order(action=random.pick_one(rows).id))
    else:
        fight.turn.is_automatic = True
    run_effects(game, fight, *effects, turns.ContinueFight())
