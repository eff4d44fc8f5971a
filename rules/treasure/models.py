"""The persisted treasure entities: items, and caches of items."""

from typing import Annotated, Any, ClassVar

from rules.armour import ArmourLayer, ForceField, Location, Wearable
from rules.crew import Explorer
from rules.entity import Entity, IndexFields
from rules.game import Game
from rules.health.tracks import change_track
from rules.references import Reference, WeakItemId, WeakPlaceReference, WeakSceneId
from rules.ships.components import Component, ComponentCondition
from rules.ships.tables import HullClass
from rules.treasure import profiles, tables
from rules.treasure.generator import ItemDesign, TreasureRequest, TreasureTableRoll
from rules.treasure.item_upgrade import fill_empty_item
from rules.treasure.stats import ItemBaseStats, ProfileOverrides

HOLD_ID, UNPOSTED_HOLDER_ID = "hold", "unposted"
DEFAULT_SPARE_CLIP_COUNT = 3
CODEX_BASE_ID = "planetary-codex"
FIELD_REPAIR_DIFFICULTY = -30
HolderId = Annotated[str, Reference(("explorer", "ship"), sentinels=(HOLD_ID, UNPOSTED_HOLDER_ID))]


class TreasureItem(Wearable):
    """An item, or a stack of identical items.

    `design` and `throws` (the logged table rolls) expose a hidden curse, so player screens must use
    `rules.treasure.projections`.
    """

    kind: ClassVar[str] = "item"
    version: ClassVar[int] = 2

    design: ItemDesign
    # Or UNPOSTED_HOLDER_ID, an explorer's id, or the id of the ship that it is installed in
    holder: HolderId = HOLD_ID
    installed: bool = False
    packed: bool = False  # carried, but not worn or used
    lucky_in: int = 0  # the game session in which it last gave a Fate Point
    curse_hidden: bool = False  # a hidden curse has no effect
    given_name: str = ""
    note: str = ""
    quantity: int = 1
    custom: ItemBaseStats | None = None
    part: Component | None = None  # the component itself, if it is homebrew or has overrides
    overrides: ProfileOverrides | None = None
    shows_curses: bool = False  # rolled with `hide_curses` off, which also applies to re-rolls
    request: TreasureRequest | None = None  # kept so that the GM can re-roll the item
    throws: list[TreasureTableRoll] = []
    broken: bool = False
    conditions: list[ComponentCondition] = []  # those of a removed ship component, except DAMAGED, which is `broken`
    repair_difficulty: int = 0
    understood: bool = False  # whether the Lore test for the current repair has been passed
    repair_scene: WeakSceneId = ""
    armour_lost: dict[Location, int] = {}
    fouled: bool = False  # a fouled ranged weapon is one step less reliable
    rounds_in_clip: int | None = None  # None while the clip is full; use `rules.treasure.ammunition`
    spare_clips: int = DEFAULT_SPARE_CLIP_COUNT
    jammed: bool = False
    power_sessions: dict[tables.SessionPowerId, int] = {}  # the game session in which each power was last used
    armed_powers: list[tables.SessionPowerId] = []  # they apply to the next test made with the item
    codex_world: WeakPlaceReference = ""  # the world that a Planetary Codex describes; secret until it is read

    @classmethod
    def upgrade(cls, version: int, body: dict[str, Any]) -> dict[str, Any]:
        return fill_empty_item(body)

    @property
    def has_no_profile(self) -> bool:
        """Whether the item is not in the tables and nobody has entered a weapon, armour or field for it."""
        if self.custom is None:
            return False
        profile = self.get_profile()
        return not (profile.weapon or profile.armour or profile.field_rating)

    def get_index_fields(self) -> IndexFields:
        is_installable = self.design.type == "component" and self.holder == HOLD_ID
        return IndexFields(self.name, public=self.posted, open=is_installable, parent=self.holder)

    @property
    def posted(self) -> bool:
        return self.holder != UNPOSTED_HOLDER_ID

    @property
    def is_stackable(self) -> bool:
        return not self.design.origin and self.design.type != "component"

    @property
    def effective_design(self) -> ItemDesign:
        """The design that currently applies: the concealed one while the curse is hidden."""
        return self.design.get_concealed_design() if self.curse_hidden else self.design

    @property
    def name(self) -> str:
        return self.given_name or (self.part.name if self.part else profiles.format_item_name(self.effective_design))

    def get_profile(self, hull: HullClass | None = None) -> profiles.ItemProfile:
        return profiles.build_profile(
            self.effective_design,
            hull,
            self.custom or self.part,
            self.armour_lost,
            fouled=self.fouled,
            overrides=self.overrides,
        )

    @property
    def is_equipped(self) -> bool:
        return not (self.packed or self.broken)

    def get_armour_layer(self) -> ArmourLayer | None:
        if not self.is_equipped:
            return None
        profile = self.get_profile()
        if profile.added_armour:
            return ArmourLayer(profile.added_armour, stacks=True, innate=True)
        return ArmourLayer(
            profile.armour,
            impenetrable="impenetrable" in profile.tags,
            primitive="Primitive" in profile.armour_qualities,
            flak="Flak" in profile.armour_qualities,
            good="first_attack_armour" in profile.combat,
        )

    def get_force_field(self) -> ForceField | None:
        if not self.is_equipped or not (profile := self.get_profile()).field_rating:
            return None
        return ForceField(self.name, profile.field_rating, profile.field_overload)

    def list_bionic_locations(self) -> tuple[Location, ...]:
        """A bionic limb is the right arm, and a second one the left."""
        tags = self.get_profile().tags if self.is_equipped else frozenset()
        arms: tuple[Location, ...] = ("right_arm", "left_arm")
        return ("left_leg", "right_leg") if "bionic-legs" in tags else arms[: self.quantity * ("bionic-arm" in tags)]

    def absorb_critical_damage(self, game: Game, location: Location, critical_damage: int) -> int:
        profile = self.get_profile()
        if not (critical_damage and self.is_equipped and "absorbs-criticals" in profile.tags):
            return 0
        if location not in profile.armour:
            return 0
        wearer, roll = game.entities.require(Explorer, self.holder), game.dice.roll_formula("1d5")
        points = min(critical_damage, roll.total)
        game.log_note(f"{self.name} absorbs {points} Critical Damage", explorer_id=wearer.id)
        change_track(game, wearer, "insanity", points, roll, reason=self.name)
        return points

    def overload_force_field(self) -> None:
        self.mark_broken(FIELD_REPAIR_DIFFICULTY)

    def mark_broken(self, difficulty: int) -> None:
        self.broken, self.repair_difficulty, self.understood = True, difficulty, False

    def list_repair_tests(self) -> list[tuple[str, int]]:
        """Return the remaining (skill, difficulty) tests to repair this item, in order."""
        if not self.broken:
            return []
        lore = (
            self.effective_design.origin
            and not self.understood
            and tables.load_generator_tables().origins[self.effective_design.origin].lore
        )
        return [*([(lore, 0)] if lore else []), ("Tech-Use", self.repair_difficulty)]


class TreasureCache(Entity):
    """Items that were found together."""

    kind: ClassVar[str] = "cache"

    title: str = "Treasure cache"
    items: list[WeakItemId]
    posted: bool = False

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.title, public=self.posted)
