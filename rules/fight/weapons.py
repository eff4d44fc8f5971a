"""The weapons of a combatant, from carried items and stat block lines, and their ammunition."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from rules.characters.profile import split_entry
from rules.characters.weapons import PersonalWeaponProfile, parse_weapon_line
from rules.damage.injuries import count_usable_hands
from rules.dice import add_constant, parse_formula
from rules.fight.context import Combatant, FightContext
from rules.fight.models import WeaponState
from rules.treasure import ammunition
from rules.treasure.models import TreasureItem
from rules.treasure.tables import CombatModifierId

UNARMED_KEY = "unarmed"
MAX_WEAPONS = 24  # a select menu also lists the unarmed attack
DEFAULT_RANGE = 30
_AREA_RADII_BY_TAG = {"blinds": 5, "hallucinogen": 10}
# What the words in a stat block weapon's name stand for
_MODIFIERS_BY_WORD: dict[str, dict[CombatModifierId, int]] = {
    "red-dot": {"single_shot_attack": 10}, "omni-scope": {"single_shot_attack": 10},
    "motion predictor": {"burst_attack": 10},
}  # fmt: skip
_MELEE_MODIFIERS_BY_WORD: dict[str, dict[CombatModifierId, int]] = {
    "poor ": {"attack": -10, "parry": -10}, "good ": {"attack": 5}, "best ": {"attack": 10},
}  # fmt: skip
_TAGS_BY_WORD = {
    "best ": ("never-jams", "never-overheats"),
    "omni-scope": ("telescopic", "ignores-darkness"), "telescopic": ("telescopic",),
    "plasma": ("plasma",), "blood blade": ("causes-blood-loss",), "shoota": ("ork-made",), "slugga": ("ork-made",),
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class FightWeapon:
    """A weapon as its wielder uses it: `profile.damage` includes Strength Bonus and talents."""

    key: str  # an item's id, the index of a stat block line, or UNARMED_KEY
    name: str
    profile: PersonalWeaponProfile
    range: int  # in metres; for a melee weapon, its reach beyond engagement
    tags: frozenset[str] = frozenset()  # as on an item's profile, such as "never-jams"
    combat: Mapping[CombatModifierId, int] = field(default_factory=dict)
    is_natural: bool = False
    item: TreasureItem | None = None
    payload: TreasureItem | None = None  # the carried grenades or missiles that a launcher fires

    @property
    def weapon_class(self) -> str:
        return "Basic" if self.profile.wielded == "Ranged" else self.profile.wielded

    @property
    def is_melee(self) -> bool:
        return self.profile.is_melee

    @property
    def is_unarmed(self) -> bool:
        return self.key == UNARMED_KEY

    @property
    def skill(self) -> str:
        return "Weapon Skill" if self.is_melee else "Ballistic Skill"

    @property
    def hand_count(self) -> int:
        return 0 if self.is_natural or self.is_unarmed else 2 if self.weapon_class in {"Basic", "Heavy"} else 1

    @property
    def single_shot(self) -> bool:
        return self.profile.rate_of_fire.single

    @property
    def semi_auto(self) -> int:
        return self.profile.rate_of_fire.semi_auto

    @property
    def full_auto(self) -> int:
        return self.profile.rate_of_fire.full_auto

    @property
    def clip(self) -> int | None:
        """The shots between reloads; None if they are not counted."""
        return self.profile.clip or (1 if self.profile.reload or self.weapon_class == "Thrown" else None)

    @property
    def average_damage(self) -> float:
        formula = parse_formula(self.profile.damage)
        dice_total = sum(count * (sides + 1) / 2 for count, sides in formula.groups)
        return dice_total + formula.constant + 1.5 * self.has_quality("Tearing")

    def has_quality(self, name: str) -> bool:
        return self.profile.has_quality(name)

    @property
    def is_harmful(self) -> bool:
        return bool(parse_formula(self.profile.damage).groups)


def list_weapons(ctx: FightContext, combatant: Combatant) -> list[FightWeapon]:
    """Return the usable weapons of `combatant`. The last is the unarmed attack."""
    if combatant.number not in ctx.weapon_cache:
        items = ctx.game.entities.find_all(TreasureItem, parent=combatant.explorer.id) if combatant.explorer else []
        found = _build_item_weapons(combatant, [item for item in items if item.is_equipped])
        item_names = {item.name.casefold() for item in items}
        for index, line in enumerate(combatant.character.profile.weapons):
            if (parsed := parse_weapon_line(line)) and parsed[0].casefold() not in item_names:
                found.append(_build_stat_block_weapon(combatant, str(index), *parsed))
        ctx.weapon_cache[combatant.number] = [*found[:MAX_WEAPONS], build_unarmed(combatant)]
    return [weapon for weapon in ctx.weapon_cache[combatant.number] if _is_usable(combatant, weapon)]


def _is_usable(combatant: Combatant, weapon: FightWeapon) -> bool:
    if weapon.is_unarmed:
        return True
    if weapon.payload and not count_payload(combatant, weapon.payload):
        return False
    is_spent = weapon.weapon_class == "Thrown" and get_ammunition(combatant, weapon) == 0
    is_destroyed = weapon.item.broken if weapon.item else get_weapon_state(combatant, weapon).destroyed
    return not (is_spent or is_destroyed) and weapon.hand_count <= count_usable_hands(combatant.character)


def _build_item_weapons(combatant: Combatant, items: list[TreasureItem]) -> list[FightWeapon]:
    item_profiles = [(item, item.get_profile()) for item in items]
    strength_bonus = combatant.get_bonus("S") + sum(p.combat.get("strength_bonus", 0) for _, p in item_profiles)
    # Goggles and a suspensor help with every weapon.
    shared_tags = {"ignores-darkness", "braced"} & {tag for _, p in item_profiles if not p.weapon for tag in p.tags}
    found = []
    for item, item_profile in item_profiles:
        tags = item_profile.tags | shared_tags
        for key, profile in ((item.id, item_profile.weapon), (f"{item.id}+", item_profile.secondary_weapon)):
            if profile is None or "missile" in tags:
                continue
            uses_strength = profile.wielded in {"Melee", "Thrown"} and "no-strength-bonus" not in tags
            bonus = strength_bonus * uses_strength * (1 + ("double-strength-bonus" in tags))
            if parse_formula(profile.damage).groups:
                damage = add_constant(profile.damage, bonus + _get_talent_damage(combatant, profile))
                profile = replace(profile, damage=damage)
            name = item.name if key == item.id else f"{item.name} ({profile.wielded.lower()})"
            weapon_range = _get_range(combatant, profile)
            found.append(FightWeapon(key, name, profile, weapon_range, tags, item_profile.combat, item=item))
    return [*found, *(variant for weapon in found for variant in _build_launcher_variants(combatant, weapon))]


def _build_launcher_variants(combatant: Combatant, launcher: FightWeapon) -> Iterator[FightWeapon]:
    """Yield `launcher` with the damage of each kind of grenade or missile that it fires and `combatant` carries."""
    payload_tag = next((tag for tag in ("grenade", "missile") if f"fires-{tag}s" in launcher.tags), None)
    for item, item_profile in combatant.equipment if payload_tag and not launcher.is_melee else ():
        if payload_tag in item_profile.tags and (payload := item_profile.weapon):
            launcher_qualities = (name for name in launcher.profile.qualities if not name.startswith("Blast"))
            profile = replace(
                launcher.profile, damage=payload.damage, damage_type=payload.damage_type,
                penetration=payload.penetration, qualities=(*payload.qualities, *launcher_qualities),
            )  # fmt: skip
            key, name = f"{launcher.key}-{item.id}", f"{item.name} in {launcher.name}"
            yield replace(
                launcher, key=key, name=name, profile=profile, tags=launcher.tags | item_profile.tags, payload=item
            )


def count_payload(combatant: Combatant, item: TreasureItem) -> int:
    """Return the number left in the stack `item`, less those that `consume_thrown_grenades` has yet to deduct."""
    return item.quantity - combatant.state.weapon_states.get(item.id, WeaponState()).shots_fired


def _build_stat_block_weapon(combatant: Combatant, key: str, name: str, profile: PersonalWeaponProfile) -> FightWeapon:
    has_natural_weapons = combatant.has_ability("Natural Weapons") or combatant.has_ability("Bestial")
    is_natural = (profile.is_melee and has_natural_weapons) or combatant.character.profile.movement == "None"
    # Stat blocks print Crushing Blow in the damage of some natural weapons, and of no others.
    is_talent_printed = is_natural and parse_formula(profile.damage).constant >= combatant.get_bonus("S") + 2
    bonus = 0 if is_talent_printed else _get_talent_damage(combatant, profile)
    label = name.casefold()
    modifiers_by_word = _MELEE_MODIFIERS_BY_WORD if profile.is_melee else _MODIFIERS_BY_WORD
    combat = {key: value for word, terms in modifiers_by_word.items() if word in label for key, value in terms.items()}
    tags = frozenset(tag for word, word_tags in _TAGS_BY_WORD.items() if word in label for tag in word_tags)
    profile = replace(profile, damage=add_constant(profile.damage, bonus))
    return FightWeapon(key, name, profile, _get_range(combatant, profile), tags, combat, is_natural)


def _get_talent_damage(combatant: Combatant, profile: PersonalWeaponProfile) -> int:
    has_talent = combatant.has_ability("Crushing Blow" if profile.is_melee else "Mighty Shot")
    is_harmful = bool(parse_formula(profile.damage).groups)
    return 2 * is_harmful * (has_talent + combatant.has_ability("Weapon Master", profile.wielded))


def _get_range(combatant: Combatant, profile: PersonalWeaponProfile) -> int:
    if profile.is_melee:
        return 3 if profile.has_quality("Flexible") else 1
    return profile.range or (max(3, 3 * combatant.get_bonus("S")) if profile.wielded == "Thrown" else DEFAULT_RANGE)


def build_unarmed(combatant: Combatant) -> FightWeapon:
    """Return the unarmed attack of `combatant`, with Natural Weapons and the unarmed talents."""
    is_master, is_natural = combatant.has_ability("Unarmed Master"), combatant.has_ability("Natural Weapons")
    dice = "1d10" if is_master or is_natural else "1d10-3" if combatant.has_ability("Unarmed Warrior") else "1d5-3"
    is_primitive = not (is_master or combatant.has_ability("Improved Natural Weapons"))
    bonus = combatant.get_bonus("S") + 2 * combatant.has_ability("Crushing Blow")
    profile = PersonalWeaponProfile("Melee", add_constant(dice, bonus), "I", qualities=("Primitive",) * is_primitive)
    return FightWeapon(UNARMED_KEY, "Unarmed", profile, 1, is_natural=is_natural)


def find_weapon(ctx: FightContext, combatant: Combatant, key: str) -> FightWeapon | None:
    return next((weapon for weapon in list_weapons(ctx, combatant) if weapon.key == key), None)


def require_attack_weapon(ctx: FightContext, combatant: Combatant, key: str) -> FightWeapon:
    """Return the weapon `key` of an attack in progress, even if it is now spent; unarmed if it is gone."""
    list_weapons(ctx, combatant)
    all_weapons: list[FightWeapon] = ctx.weapon_cache[combatant.number]
    return next((weapon for weapon in all_weapons if weapon.key == key), all_weapons[-1])


def list_held_weapons(ctx: FightContext, combatant: Combatant) -> list[FightWeapon]:
    """Return the weapons in the hands of `combatant`, the selected one first."""
    weapons_by_key = {weapon.key: weapon for weapon in list_weapons(ctx, combatant)}
    return [weapons_by_key[key] for key in combatant.state.held_weapons if key in weapons_by_key]


def get_selected_weapon(ctx: FightContext, combatant: Combatant) -> FightWeapon:
    return next(iter(list_held_weapons(ctx, combatant)), None) or list_weapons(ctx, combatant)[-1]


def get_ready_cost(combatant: Combatant, weapon: FightWeapon) -> int:
    """Return the Half Actions needed to select `weapon`. It is free before the combatant's first action."""
    state = combatant.state
    is_at_hand = weapon.key in state.held_weapons or not weapon.hand_count
    return int(not (is_at_hand or not state.has_acted or combatant.has_ability("Quick Draw")))


def hold_weapon(ctx: FightContext, combatant: Combatant, weapon: FightWeapon) -> None:
    """Select `weapon`, and keep one other held weapon if a hand is free for it."""
    free_hands = count_usable_hands(combatant.character) - weapon.hand_count
    others = (other for other in list_held_weapons(ctx, combatant) if other.key != weapon.key and not other.is_unarmed)
    kept_keys = [other.key for other in others if other.hand_count <= free_hands]
    combatant.state.held_weapons = [weapon.key, *kept_keys[:1]]


def find_parry_weapon(ctx: FightContext, combatant: Combatant) -> FightWeapon | None:
    candidates = [
        weapon
        for weapon in list_held_weapons(ctx, combatant)
        if weapon.is_melee and weapon.hand_count and not weapon.has_quality("Unwieldy")
    ]
    return max(candidates, key=lambda w: (w.has_quality("Defensive"), w.has_quality("Balanced")), default=None)


def is_trained(combatant: Combatant, weapon: FightWeapon) -> bool:
    """Return whether `combatant` avoids the untrained penalty.

    It applies only to an explorer whose sheet lists some Weapon Training, but none for the weapon's class.
    """
    if not combatant.explorer or not weapon.hand_count:
        return True
    entries = [entry for entry in combatant.character.profile.talents if "weapontraining" in split_entry(entry)[0]]
    keywords = [weapon.weapon_class, weapon.name, *(["Flame"] if weapon.has_quality("Flame") else [])]
    return not entries or any(
        split_entry(entry)[0] == "weapontraining" or keyword.casefold() in entry.casefold()
        for entry in entries
        for keyword in keywords
    )


def get_weapon_state(combatant: Combatant, weapon: FightWeapon) -> WeaponState:
    """Return the state of `weapon`, for reading. `edit_weapon_state` returns one that is saved."""
    return combatant.state.weapon_states.get(weapon.key) or WeaponState()


def edit_weapon_state(combatant: Combatant, weapon: FightWeapon) -> WeaponState:
    return combatant.state.weapon_states.setdefault(weapon.key, WeaponState())


def _get_loaded_item(weapon: FightWeapon) -> TreasureItem | None:
    """Return the item that stores the clip and jam of `weapon`; None if the fight stores them."""
    return None if weapon.is_melee or weapon.weapon_class == "Thrown" else weapon.item


def get_ammunition(combatant: Combatant, weapon: FightWeapon) -> int | None:
    """Return the shots left in `weapon`, or the number left to throw; None if they are not counted."""
    if item := _get_loaded_item(weapon):
        clip = weapon.profile.clip
        return None if not clip else clip if item.rounds_in_clip is None else min(clip, item.rounds_in_clip)
    if weapon.is_melee or weapon.clip is None:
        return None
    capacity = weapon.item.quantity if weapon.item else weapon.clip
    return max(0, capacity - get_weapon_state(combatant, weapon).shots_fired)


def spend_ammunition(combatant: Combatant, weapon: FightWeapon, shot_count: int) -> None:
    state = edit_weapon_state(combatant, weapon)
    state.reload_progress = 0
    if weapon.payload:
        combatant.state.weapon_states.setdefault(weapon.payload.id, WeaponState()).shots_fired += shot_count
    if item := _get_loaded_item(weapon):
        ammunition.spend_rounds(item, shot_count)
    else:
        state.shots_fired += shot_count


def consume_thrown_grenades(ctx: FightContext) -> None:
    """Deduct thrown grenades from their stacks. It is deferred, since an attack in progress needs its weapon."""
    for combatant in ctx.combatants.values():
        states = combatant.state.weapon_states if combatant.explorer else {}
        for key, state in states.items():
            item = ctx.game.entities.get(TreasureItem, key) if state.shots_fired and not key.isdigit() else None
            if item and {"grenade", "missile"} & item.get_profile().tags:
                for _ in range(min(item.quantity, state.shots_fired)):
                    ammunition.consume_item(ctx.game, item)
                state.shots_fired = 0


def can_reload(combatant: Combatant, weapon: FightWeapon) -> bool:
    item = _get_loaded_item(weapon)
    if weapon.weapon_class == "Thrown" or is_jammed(combatant, weapon) or "drains-willpower" in weapon.tags:
        return False
    return get_ammunition(combatant, weapon) not in {None, weapon.clip} and bool(not item or item.spare_clips)


def refill_clip(combatant: Combatant, weapon: FightWeapon) -> None:
    state = edit_weapon_state(combatant, weapon)
    state.shots_fired = state.reload_progress = 0
    if item := _get_loaded_item(weapon):
        ammunition.reload_weapon(item)


def is_jammed(combatant: Combatant, weapon: FightWeapon) -> bool:
    return item.jammed if (item := _get_loaded_item(weapon)) else get_weapon_state(combatant, weapon).jammed


def jam_weapon(ctx: FightContext, combatant: Combatant, weapon: FightWeapon) -> None:
    (_get_loaded_item(weapon) or edit_weapon_state(combatant, weapon)).jammed = True
    ctx.log_note(combatant, f"{weapon.name} jams")


def clear_jam(combatant: Combatant, weapon: FightWeapon) -> None:
    """End the jam of `weapon`. The clip is lost."""
    if item := _get_loaded_item(weapon):
        ammunition.clear_jam(item)
    else:
        state = edit_weapon_state(combatant, weapon)
        state.jammed, state.shots_fired = False, weapon.clip or 0


def get_blast_radius(combatant: Combatant, weapon: FightWeapon) -> int:
    """Return the radius in metres of an area weapon; 0 for any other."""
    radius = weapon.profile.get_quality_rating("Blast") or int(weapon.has_quality("Smoke"))
    radius = radius or max((_AREA_RADII_BY_TAG.get(tag, 0) for tag in weapon.tags), default=0)
    return radius and radius + 2 * get_weapon_state(combatant, weapon).maximal


def get_reload_cost(combatant: Combatant, weapon: FightWeapon) -> int:
    """Return the reload time of `weapon` in Half Actions."""
    cost = (weapon.profile.reload_half_actions or 2) * (1 + weapon.has_quality("Twin-linked"))
    cost = -(-cost // 2) if weapon.has_quality("Customised") else cost
    return cost // 2 if combatant.has_ability("Rapid Reload") else cost


def destroy_weapon(ctx: FightContext, combatant: Combatant, weapon: FightWeapon) -> None:
    if "unbreakable" in weapon.tags:
        return
    if weapon.item:
        weapon.item.mark_broken(-20)
    else:
        edit_weapon_state(combatant, weapon).destroyed = True
    ctx.log_note(combatant, f"{weapon.name} is broken")


def drop_weapon(ctx: FightContext, combatant: Combatant, weapon: FightWeapon) -> None:
    """Take `weapon` out of the hands of `combatant`. A Ready action picks it up."""
    if weapon.hand_count and weapon.key in combatant.state.held_weapons:
        combatant.state.held_weapons.remove(weapon.key)
        combatant.state.has_acted = True
        ctx.log_note(combatant, f"Drops {weapon.name}")
