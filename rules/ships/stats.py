"""The stats, test tags, traits and bonuses that hulls, components and complications refer to."""

from collections.abc import Collection
from enum import StrEnum

from rules.skills import includes_skill
from rules.tables import TableModel


class ShipStat(StrEnum):
    """A ship's derived stats. The values are persisted and must not change."""

    SPEED = "speed"
    MANOEUVRABILITY = "manoeuvrability"
    DETECTION = "detection"
    ARMOUR = "armour"  # query with the FORE tag for a hit on the prow
    TURRETS = "turrets"
    SHIELDS = "shields"
    MAX_HULL = "max_hull"
    MAX_POPULATION = "max_population"
    MAX_MORALE = "max_morale"
    MAX_STORES = "max_stores"  # in days
    POWER = "power"  # generated
    SPACE = "space"  # provided
    CREW_LOSS = "crew_loss"  # added to each loss
    MORALE_LOSS = "morale_loss"
    MACROBATTERY_DAMAGE = "macrobattery_damage"
    RAM_DICE = "ram_dice"  # extra d10s
    EXTENDED_REPAIR = "extended_repair"  # extra Hull Integrity
    # To Ballistic Skill against this ship; query with the LANCE tag for a lance
    ENEMY_SHOOTING = "enemy_shooting"
    ENEMY_PILOTING = "enemy_piloting"  # to the Pilot test of a Hit and Run against this ship
    ENEMY_COMMAND = "enemy_command"  # to the Command of boarders and raiders on this ship
    ACHIEVEMENT = "achievement"  # Achievement Points for an Objective; query with its theme tag
    OBJECTIVE_COST = "objective_cost"  # additional Achievement Points that each Objective requires
    ENDEAVOUR_PROFIT = "endeavour_profit"  # to the Profit Factor of each Endeavour
    CREW_RATING = "crew_rating"  # added to `Ship.crew_rating`
    WARP_ROLL = "warp_roll"  # to the d10 of each leg of a voyage
    RAM_D5_COUNT = "ram_d5_count"  # extra d5s
    ENEMY_AUGURY = "enemy_augury"  # to tests that detect or scan this ship
    ENEMY_TORPEDOES = "enemy_torpedoes"  # to torpedo attacks on this ship
    IMPACT_REDUCTION = "impact_reduction"  # subtracted from ram, collision, torpedo and bomber damage
    CRAFT_RATING = "craft_rating"  # added to the rating of this ship's attack craft
    REPAIR_PURCHASE = "repair_purchase"  # to the Acquisition Test for hull repairs
    REPAIR_DEGREES = "repair_degrees"  # added to the degrees of a passed repair test

    @property
    def label(self) -> str:
        return _STAT_LABELS.get(self) or self.replace("_", " ").capitalize()


_STAT_LABELS = {
    ShipStat.SHIELDS: "Void shields",
    ShipStat.MAX_HULL: "Maximum Hull Integrity",
    ShipStat.MAX_POPULATION: "Maximum Crew Population",
    ShipStat.MAX_MORALE: "Maximum Morale",
    ShipStat.MAX_STORES: "Days of stores when full",
    ShipStat.ACHIEVEMENT: "Achievement Points",
}
STRUCTURAL_STATS = frozenset(
    {
        ShipStat.MAX_HULL,
        ShipStat.MAX_POPULATION,
        ShipStat.MAX_MORALE,
        ShipStat.MAX_STORES,
        ShipStat.POWER,
        ShipStat.SPACE,
    }
)
"""Stats that include every installed component. Other stats get benefits only from working ones."""


class ShipTestTag(StrEnum):
    """The context of a skill test or stat query: the values of `Check.tags`."""

    DETECTION = "detection"  # adds the ship's Detection, unless its augurs are disabled
    MANOEUVRABILITY = "manoeuvrability"  # adds the ship's Manoeuvrability
    # An explorer's personal test aboard: ship modifiers apply, but the crew cannot roll it
    ABOARD = "aboard"
    MANOEUVRE = "manoeuvre"  # a Manoeuvre Action
    ESCAPE = "escape"  # fleeing a fight
    HAZARD = "hazard"  # avoiding a celestial hazard
    REPAIR = "repair"  # any repair to the ship
    EMERGENCY = "emergency"  # Emergency Repairs, together with `REPAIR`
    FIREFIGHTING = "firefighting"
    BOARDING = "boarding"  # either side of a boarding action
    HIT_AND_RUN = "hit_and_run"  # the raiders' Command test
    REPELLING = "repelling"  # defending against boarders or raiders
    ASTRONOMICAN = "astronomican"  # a Navigator's test to find it
    WARP_STEERING = "warp_steering"  # any test of a Navigator's passage
    WARP_EXIT = "warp_exit"
    NEBULA = "nebula"  # finding a way through one
    ASTROTELEPATHY = "astrotelepathy"  # the Focus Power Test to send a message
    FORE = "fore"
    LANCE = "lance"
    SILENT_RUNNING = "silent_running"
    ACTIVE_AUGURY = "active_augury"
    FOCUSED_AUGURY = "focused_augury"
    ATTACK_CRAFT = "attack_craft"  # a Command test for attack craft
    DEPRESSURISATION = "depressurisation"  # a crew or Morale loss from a depressurised component
    COMBAT = "combat"  # added automatically while the ship is in a battle
    ENDEAVOUR = "endeavour"  # added automatically while the dynasty is on an Endeavour
    MILITARY = "military"
    CRIMINAL = "criminal"
    EXPLORATION = "exploration"
    TRADE = "trade"
    CREED = "creed"


OBJECTIVE_THEME_TAGS = (
    ShipTestTag.MILITARY,
    ShipTestTag.CRIMINAL,
    ShipTestTag.EXPLORATION,
    ShipTestTag.TRADE,
    ShipTestTag.CREED,
)


class ShipTrait(StrEnum):
    """Non-numeric special rules. The values are persisted and must not change."""

    # Component traits.
    EXTERNAL = "external"  # harmed only by criticals
    SELF_POWERED = "self_powered"  # never unpowered
    VOLATILE = "volatile"  # damaged: 2d5 Hull Integrity and a fire
    UNSTABLE = "unstable"  # destroyed: 2d5 Hull Integrity
    TEMPERAMENTAL = "temperamental"  # struck by a critical: unpowered on 3+
    BULKY = "bulky"  # ignores its first critical of each game session
    DEFLECTS = "deflects"  # its criticals strike two other components
    INDESTRUCTIBLE = "indestructible"  # a critical only shuts it down for 1d5 rounds
    BLOODTHIRSTY = "bloodthirsty"  # each critical on it costs 1 Crew Population and 3 Morale
    ENTROPIC = "entropic"  # ignores criticals of 5 or less
    BELOVED = "beloved"  # removing or losing it costs 6 Morale
    MODULAR = "modular"  # removal takes no days
    OVERCHARGES = "overcharges"  # once a game session, gives a weapon 1d5 more damage
    LIGHT_LANCE = "light_lance"  # a lance that needs no prow slot on a small hull
    HEAVY_LANCE = "heavy_lance"  # below a grand cruiser: prow slot and fore arc only
    REPLACES_HOLD = "replaces_hold"  # uses no slot, and replaces a built-in hold
    CONVERTS_POWER = "converts_power"  # its mode's Power is multiplied by 3, 4 or 5, by hull class
    LINKED_TO_SHIELDS = "linked_to_shields"  # damaged when the void shields are
    CANCELS_CREW_LOSS = "cancels_crew_loss"  # once a game session
    OPEN_TO_VOID = "open_to_void"  # a bay that is depressurised if it loses power while squadrons are out
    CONFINES_PSYKERS = "confines_psykers"
    DOUBLES_SHIELDS = "doubles_shields"  # once a round, against one attacker, on a Tech-Use test
    COUNTERMEASURES = "countermeasures"
    GRAVITON_FLARE = "graviton_flare"
    LAYS_MINES = "lays_mines"
    # Ship-wide traits.
    GRAPPLES = "grapples"  # boards with Ballistic Skill, and is harder to break away from
    JAMS_VOX = "jams_vox"
    GUIDES_ALLIES = "guides_allies"  # nearby allies get a bonus to Pilot and Navigation
    NO_SILENT_RUNNING = "no_silent_running"
    HALVES_STORES = "halves_stores"
    CLEARS_NEBULA = "clears_nebula"  # a nebula gives no Detection penalty
    HEALS_EXPLORERS = "heals_explorers"  # extended care passes without a test, and more often
    DOUBLES_TRIPS = "doubles_trips"
    SAVES_WEEKS = "saves_weeks"  # each trip is 1d5 weeks shorter
    SAVES_DAYS = "saves_days"  # each trip is 1d10 days shorter
    STARCHARTS = "starcharts"  # each trip is 1d5 days shorter
    FRAGILE_ENGINES = "fragile_engines"  # Engines Crippled always has its worse result
    FRAGILE_THRUSTERS = "fragile_thrusters"  # likewise Thrusters Damaged
    FLAMMABLE = "flammable"  # one critical in four also starts a fire
    UNRELIABLE_SHIELDS = "unreliable_shields"  # each shield fails on a d10 of 1-3
    READIES_CRAFT = "readies_craft"  # readying attack craft needs no test
    STABILISED = "stabilised"  # manoeuvres with a negative difficulty are at +0
    SUPPRESSES_FIRE = "suppresses_fire"  # Tech-Use can fight a fire
    STATIONARY = "stationary"  # Speed 0
    KEEPS_SPEED = "keeps_speed"  # when crippled
    KEEPS_WEAPONS = "keeps_weapons"  # when crippled
    NO_ARMOUR_COMPONENTS = "no_armour_components"
    NO_COMPONENT_SPEED = "no_component_speed"
    ABSORBS_CRITICALS = "absorbs_criticals"  # unless crippled, it loses 5 Hull Integrity instead
    NO_BROADSIDES = "no_broadsides"
    WARPSBANE = "warpsbane"
    HALVES_TRIPS = "halves_trips"
    SKITTISH = "skittish"  # long trips are 1d5 weeks shorter
    ERRATIC_WARP = "erratic_warp"  # each trip is 1d5 weeks longer or shorter
    SHORT_HANDED = "short_handed"  # each trip is 1d5 days longer
    NO_PROW_WEAPONS = "no_prow_weapons"
    MAZE = "maze"  # the owner picks which components criticals strike
    MURDER_SERVITORS = "murder_servitors"  # a Hit and Run chooses its critical, from 1 to 6
    TELEPORTARIUM = "teleportarium"  # a Hit and Run needs no Pilot test
    GHOST_FIELD = "ghost_field"  # runs in place of the void shields
    DISGUISED = "disguised"  # three components do not show on scans
    ILL_STARRED = "ill_starred"  # Misfortunes are rolled twice, and the worse is kept
    XENOS_REPAIRS = "xenos_repairs"  # repairs are 20 easier for someone with Forbidden Lore (Xenos)
    REBELLIOUS = "rebellious"  # may cut the power to one component in each battle
    FEUDING = "feuding"  # social tests are 20 harder with one faction, and 20 easier with its enemy
    NO_ACHIEVEMENT = "no_achievement"  # components give no Achievement Points
    NO_BOARDING = "no_boarding"  # also prevents Hit and Run
    FIGHTS_CRIPPLED = "fights_crippled"
    DESERTION = "desertion"  # 1d5 Crew Population leaves at each port
    NO_TURNING = "no_turning"
    BLIND = "blind"  # scans beyond the immediate fight fail
    HALF_SPEED = "half_speed"
    CRAWLING = "crawling"  # Speed 1
    INOPERABLE = "inoperable"


class ShipBonus(TableModel):
    """A modifier to `stat` or, if that is None, to tests of `skills` (every skill if empty).

    It applies only if `when` is empty or has an active tag, and `unless` has none.
    """

    value: int
    stat: ShipStat | None = None
    skills: tuple[str, ...] = ()
    when: tuple[ShipTestTag, ...] = ()
    unless: tuple[ShipTestTag, ...] = ()

    def matches_tags(self, tags: Collection[str]) -> bool:
        return (not self.when or any(tag in tags for tag in self.when)) and not any(tag in tags for tag in self.unless)

    def applies_to_skill(self, skill: str) -> bool:
        return self.stat is None and (
            not self.skills or any(includes_skill(bonus_skill, skill) for bonus_skill in self.skills)
        )
