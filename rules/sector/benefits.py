"""The combined benefits of a faction's Planetary Traits, for a battle or for purchases."""

from dataclasses import dataclass
from typing import Literal

from rules.game import Game
from rules.sector.models import Faction, NamedSectorWorld, list_known_worlds, list_sector_worlds
from rules.sector.tables import PerkGrant, PerkId, PlanetaryTraitRow
from rules.sector.waypoints import get_visible_links, load_waypoints

BASE_OWN_SALVAGE_PERCENT, BASE_ENEMY_SALVAGE_PERCENT = 20, 10
MIN_TITAN_WEAPON_PRICE, MIN_DISCOUNTED_PRICE = 10, 5
REPAIR_COST_MULTIPLIER = 2  # times a unit's Scale, for each Structure point

type PurchaseType = Literal["titan", "titan_weapon", "upgrade", "scion", "scion_weapon", "extra_scion_weapon", "other"]


@dataclass(frozen=True, slots=True)
class BattleCircumstances:
    system_id: str = ""
    defending: bool = False
    contested_world_id: str = ""


@dataclass(frozen=True, slots=True)
class BenefitSource:
    """An applicable grant, with the trait and the world that provide it."""

    grant: PerkGrant
    trait: PlanetaryTraitRow
    named_world: NamedSectorWorld

    @property
    def speciality(self) -> str:
        return self.named_world.world.speciality


@dataclass(frozen=True, slots=True)
class FactionBenefits:
    sources: tuple[BenefitSource, ...]
    household: bool

    def list_sources(self, perk: PerkId, kind: str | None = None) -> list[BenefitSource]:
        return [source for source in self.sources if source.grant.perk == perk and kind in (None, source.speciality)]

    def get_total(self, perk: PerkId, kind: str | None = None) -> int:
        return sum(source.grant.value for source in self.list_sources(perk, kind))

    @property
    def own_salvage(self) -> int:
        return max([BASE_OWN_SALVAGE_PERCENT, *(source.grant.value for source in self.list_sources("own_salvage"))])

    @property
    def enemy_salvage(self) -> int:
        return max([BASE_ENEMY_SALVAGE_PERCENT, *(source.grant.value for source in self.list_sources("enemy_salvage"))])

    @property
    def production_bonus(self) -> int:
        """The modifier to each Banner's single roll for a new Scion."""
        return self.get_total("knight_works") - 1

    def get_price(self, purchase_type: PurchaseType, cost: int, kind: str = "") -> int:
        """Return the reinforcement price of an item with base `cost`, after discounts.

        The minimum price never raises a `cost` that is already below it.
        """
        scion_discount = self.get_total("scion", kind)
        discount, min_price = {
            "titan": (self.get_total("titan", kind), 0),
            "titan_weapon": (self.get_total("titan_weapon"), MIN_TITAN_WEAPON_PRICE),
            "upgrade": (self.get_total("upgrade"), MIN_DISCOUNTED_PRICE),
            "scion": (scion_discount, MIN_DISCOUNTED_PRICE),
            "scion_weapon": (scion_discount, MIN_DISCOUNTED_PRICE),
            "extra_scion_weapon": (
                scion_discount + self.get_total("extra_scion_weapon") * self.household,
                MIN_DISCOUNTED_PRICE,
            ),
            "other": (0, 0),
        }[purchase_type]
        return max(cost - discount, min(cost, min_price))

    def get_repair_price(self, structure: int, scale: int, kind: str = "") -> int:
        return structure * scale * (1 if self.list_sources("cheap_repair", kind) else REPAIR_COST_MULTIPLIER)


def compute_benefits(
    game: Game, faction: Faction, battle: BattleCircumstances | None = None, *, public: bool = False
) -> FactionBenefits:
    """Return the benefits of `faction` in `battle`.

    A Passive trait counts once per world, and an Active trait once per speciality. The worlds and links that the
    current user knows count, or with `public` only those that every player knows.
    """
    battle, gm = battle or BattleCircumstances(), game.is_gm and not public
    worlds = list_sector_worlds(game, gm=False) if public else list_known_worlds(game)
    links = (
        get_visible_links(load_waypoints(game, [battle.system_id])[battle.system_id], gm=gm) if battle.system_id else {}
    )
    sources_by_key: dict[tuple[str, ...], BenefitSource] = {}
    # Revealed worlds sort first, so a hidden world is cited only if it is the sole source.
    for named_world in sorted(worlds, key=lambda named_world: named_world.hidden):
        world, trait = named_world.world, named_world.world.trait_row
        if not trait or (trait.kinds and not world.speciality):
            continue
        is_controlled = world.controller == faction.id
        is_in_battle_system = bool(world.system) and world.system == battle.system_id
        applies_by_reach = {
            "anywhere": is_controlled,
            "linked": is_controlled and (is_in_battle_system or world.system in links),
            "system": is_controlled and is_in_battle_system,
            "world": world.id == battle.contested_world_id,
        }
        for grant in trait.perks:
            if applies_by_reach[grant.reach] and (battle.defending or not grant.defending):
                key = trait.id, grant.perk, world.speciality if trait.active else world.id
                sources_by_key.setdefault(key, BenefitSource(grant, trait, named_world))
    return FactionBenefits(tuple(sources_by_key.values()), faction.household)


def build_battle_circumstances(
    game: Game, system_id: str, contested_world: NamedSectorWorld | None, *, defending: bool, gm: bool
) -> BattleCircumstances:
    """Return the circumstances of a battle. `contested_world` defaults to the system's world, if it has only one."""
    if contested_world:
        return BattleCircumstances(contested_world.world.system, defending, contested_world.world.id)
    world_ids = [
        named_world.world.id
        for named_world in list_sector_worlds(game, gm=gm)
        if system_id and named_world.world.system == system_id
    ]
    return BattleCircumstances(system_id, defending, world_ids[0] if len(world_ids) == 1 else "")
