"""The Focus Power Test: the Psy Rating used, the roll, its Phenomena and the power's effect."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Literal

from rules import fate
from rules.characters.character import Character
from rules.characters.navigator_powers import MASTERY_BONUSES
from rules.crew import Explorer, Role
from rules.damage.conditions import add_condition, remove_condition
from rules.damage.models import Hit
from rules.damage.reporting import log_character_note
from rules.damage.rolls import roll_damage
from rules.decisions import Choice, ChoiceOption
from rules.entity import SavedModel
from rules.errors import UserError
from rules.fight.context import Combatant, FightContext
from rules.flows import Effect, Effects, Flow
from rules.formatting import format_modifiers
from rules.game import Game
from rules.health.fear import FearSource, resolve_fear_test
from rules.log_events import RollEvent, SkillTestEvent
from rules.psychic import outcomes, powers
from rules.psychic.area import Area, CharacterReference, is_present
from rules.psychic.powers import Power
from rules.psychic.special_outcomes import list_equipped_items
from rules.psychic.tables import OutcomeRow
from rules.ships.stats import ShipTestTag
from rules.skill_tests import RolledTest, SkillTestRequest, resolve_test, result_adjuster
from rules.skills import Modifier, SkillResult, resolve_opposed
from rules.worlds.psychic_modifiers import PsychicModifiers, get_psychic_modifiers
from rules.worlds.surroundings import find_current_system

type Strength = Literal["fettered", "unfettered", "push1", "push2", "push3", "push4"]

STRENGTH_LABELS: dict[Strength, str] = {
    "fettered": "Fettered", "unfettered": "Unfettered",
    "push1": "Push +1", "push2": "Push +2", "push3": "Push +3", "push4": "Push +4",
}  # fmt: skip
BONUS_PER_RATING, MAX_SANCTIONED_PUSH, MAX_ITEM_BOOSTED_RATING = 5, 3, 10
FOCUS_TAG, FOCUS_ACTION_ID = "focus_power", "focus_power"
ASTROTELEPATHY_NAME = "Astrotelepathy"
_RESISTANCE_TAGS = ("Psychic Powers", "Psychic Techniques", "Psychic", "mind_control")
_VEILED_FEAR = FearSource(rating=2, in_combat=False)  # a Fear Test at -10


class PowerUse(SavedModel):
    """One attempt at the power whose profile entry is `entry`."""

    psyker: CharacterReference
    entry: str = Power().name
    strength: Strength = "unfettered"
    modifier: int = 0
    target: CharacterReference | None = None
    is_sustained: bool = False
    rating_modifiers: list[Modifier] = []  # such as a choir's
    table_modifiers: list[Modifier] = []  # to both Phenomena and Perils

    @property
    def push(self) -> int:
        """The points of Psy Rating that Pushing adds."""
        return int(self.strength.removeprefix("push")) if self.strength.startswith("push") else 0


@dataclass(frozen=True, slots=True)
class FocusPlan:
    """The numbers of a `PowerUse` before any die is rolled."""

    power: Power
    psy_rating: int
    rating_terms: list[Modifier]  # the non-zero changes to the sheet's rating, other than the strength
    sustained_count: int  # including this power, if it is to be sustained
    local_warp: PsychicModifiers
    request: SkillTestRequest


def plan_focus(area: Area, psyker: Character, use: PowerUse) -> FocusPlan:
    game, power = area.game, powers.parse_power(use.entry)
    local_explorer = area.find_local_explorer(psyker)
    local_warp = get_psychic_modifiers(game, local_explorer.id if local_explorer else "")
    if power.mastery:
        return _plan_navigator_power(area, psyker, use, power, local_warp)
    is_fettered = use.strength == "fettered"
    terms = [*local_warp.psy_rating, *use.rating_modifiers]
    rating = psyker.profile.psy_rating + sum(term.value for term in terms)
    rating = ceil(rating / 2) if is_fettered else rating + use.push
    late_terms = [] if is_fettered else [*local_warp.unfettered_psy_rating]
    if use.push and (focus_item := _find_push_bonus(game, psyker)):
        headroom = max(0, MAX_ITEM_BOOSTED_RATING - rating - sum(term.value for term in late_terms))
        late_terms.append(Modifier(focus_item.reason, min(focus_item.value, headroom)))
    sustained_count = len({*powers.get_sustained_ratings(psyker), *[power.name] * use.is_sustained})
    late_terms.append(Modifier("sustaining", -powers.get_sustain_penalty(sustained_count) * use.is_sustained))
    rating += sum(term.value for term in late_terms)
    modifiers = [
        Modifier(f"Psy Rating {rating}", BONUS_PER_RATING * rating),
        Modifier("difficulty", power.modifier + use.modifier),
        *local_warp.focus_power,
    ]
    tags = [FOCUS_TAG, *[ShipTestTag.ASTROTELEPATHY] * (power.name == ASTROTELEPATHY_NAME)]
    request = area.build_request(psyker, power.skill or "Willpower", modifiers, tags)
    rating_terms = [term for term in (*terms, *late_terms) if term.value]
    return FocusPlan(
        power, rating, rating_terms, sustained_count, local_warp, replace(request, is_opposed=power.is_opposed)
    )


def _plan_navigator_power(
    area: Area, navigator: Character, use: PowerUse, power: Power, local_warp: PsychicModifiers
) -> FocusPlan:
    """`use.strength` and the modifiers to Focus Power Tests do not apply, because no Psy Rating is used."""
    modifiers = [
        Modifier(power.mastery, MASTERY_BONUSES[power.mastery]),
        Modifier("difficulty", power.modifier + use.modifier),
    ]
    request = area.build_request(navigator, power.skill or "Willpower", modifiers)
    return FocusPlan(power, 0, [], 0, local_warp, replace(request, is_opposed=power.is_opposed))


def _find_push_bonus(game: Game, psyker: Character) -> Modifier | None:
    items = list_equipped_items(game, psyker)
    bonuses = (Modifier(item.name, item.get_profile().combat.get("pushed_psy_rating", 0)) for item in items)
    return max(bonuses, key=lambda bonus: bonus.value, default=None)


def require_usable(area: Area, psyker: Character, use: PowerUse) -> None:
    """Raise UserError if `psyker` cannot make `use`."""
    power = powers.parse_power(use.entry)
    powers.validate_mastery(power)
    if not (psyker.profile.psy_rating or power.mastery):
        hint = " Choose a Navigator power, or add one to their powers first." * powers.is_navigator(psyker)
        raise UserError(f"{psyker.name} has no Psy Rating.{hint}")
    if blocker := next((old for old in psyker.conditions if old.row.incapacitates or old.id == "powers_blocked"), None):
        raise UserError(f"{psyker.name} cannot use a power now: {blocker.row.name}.")
    if problem := find_strength_problem(psyker, use, plan_focus(area, psyker, use)):
        raise UserError(problem)


def find_strength_problem(psyker: Character, use: PowerUse, plan: FocusPlan) -> str:
    """Return why `psyker` cannot use `use.strength`, or "" if they can."""
    if plan.power.mastery:
        return ""
    if use.push and not plan.local_warp.can_push:
        return "The warp is too still in this system for anyone to Push."
    if use.push > MAX_SANCTIONED_PUSH and not powers.is_renegade(psyker):
        return f"A sanctioned psyker can Push by at most +{MAX_SANCTIONED_PUSH}."
    if plan.psy_rating < 1:
        terms = format_modifiers(plan.rating_terms)
        return f"The Psy Rating used would be {plan.psy_rating} ({terms}). It must be 1 or more."
    return ""


def spend_fight_action(fight_ctx: FightContext, actor: Combatant, power: Power) -> None:
    """Deduct `power`'s action from the current turn. Raises UserError if the turn has no room for it."""
    turn, cost = fight_ctx.fight.turn, 1 + power.is_full_action
    if cost > turn.half_actions:
        raise UserError(f"That power takes a {'Full' if cost > 1 else 'Half'} Action, and the turn has none left.")
    if FOCUS_ACTION_ID in turn.actions or (power.damage and "any_attack" in turn.actions):
        raise UserError("A turn has one psychic power and one attack. A power that does damage is an attack.")
    if turn.is_panicking or actor.has_condition("frenzied"):
        raise UserError("A psyker who is Frenzied, or panicking in the flames, cannot focus a power.")
    turn.half_actions -= cost
    turn.actions += [FOCUS_ACTION_ID, *["any_attack"] * bool(power.damage)]
    actor.state.has_acted, actor.state.aim_bonus = True, 0


def is_double(roll: int | None) -> bool:
    """Return whether both dice of the d100 `roll` match. 100 is read as 00."""
    return roll is not None and (roll % 11 == 0 or roll == 100)


def _fail_on_100(result: SkillResult) -> SkillResult:
    return replace(result, passed=False, degrees=0) if result.passed and result.roll == 100 else result


@result_adjuster
def _adjust_focus_result(game: Game, request: SkillTestRequest, rolled: RolledTest) -> RolledTest:
    return replace(rolled, result=_fail_on_100(rolled.result)) if FOCUS_TAG in request.tags else rolled


class FocusPower(Effect):
    """Effect that makes the test of `use`. `passed` runs, after any Phenomena, if the power works."""

    do: str = "psychic.focus"

    use: PowerUse
    passed: Effects = []
    failure: SkillResult | None = None  # a roll that waited for the player's choice about a Fate Point
    spends_fate: bool = False

    def list_skip_effects(self, game: Game, flow: Flow) -> Effects:
        return [self] if self.failure and not self.spends_fate else []

    def apply(self, game: Game, flow: Flow) -> Effects:
        area = Area(game, flow)
        if not (psyker := area.find_character(self.use.psyker)):
            return []
        plan, result = plan_focus(area, psyker, self.use), self.failure
        if result is None:
            self._log_attempt(game, psyker, plan)
            system = find_current_system(game) if plan.power.is_divination else None
            is_veiled = system and "veiled" in system.get_effect_ids()
            if is_veiled and not resolve_fear_test(game, psyker, _VEILED_FEAR):
                log_character_note(game, psyker, "Dread of this system stops the divination")
                return []
            result = resolve_test(game, plan.request) if plan.power.skill else SkillResult("", 0, None, True, 0)
            if not result.passed and area.can_offer_fate(psyker):
                return [self._build_fate_choice(result)]
        elif self.spends_fate and isinstance(psyker, Explorer) and psyker.fate:
            rolled = fate.reroll_failure(game, psyker, result.skill, result.target)
            if rolled:
                result = rolled.result if plan.power.mastery else _fail_on_100(rolled.result)
                game.log_events(SkillTestEvent(result=result, who=psyker.id, why=rolled.explanation))
        if self.passed:
            flow.last = result  # for the effects in `passed`
        return self._resolve_focus(area, psyker, plan, result)

    def _log_attempt(self, game: Game, psyker: Character, plan: FocusPlan) -> None:
        if mastery := plan.power.mastery:
            mastery_text = f", {mastery}" * isinstance(psyker, Explorer)  # a foe's numbers are secret
            log_character_note(game, psyker, f"{plan.power.name}: Navigator power{mastery_text}")
            return
        terms = f" ({format_modifiers(plan.rating_terms)})" * bool(plan.rating_terms)
        numbers = f", at Psy Rating {plan.psy_rating}{terms}" * isinstance(psyker, Explorer)
        log_character_note(game, psyker, f"{plan.power.name}: {STRENGTH_LABELS[self.use.strength]}{numbers}")

    def _build_fate_choice(self, failure: SkillResult) -> Choice:
        accept, reroll = (self.model_copy(update={"failure": failure, "spends_fate": flag}) for flag in (False, True))
        options = [
            ChoiceOption(label="Accept the failure", then=[accept]),
            ChoiceOption(label="Spend a Fate Point", detail="Re-roll the test", then=[reroll]),
        ]
        test_name = "Navigator power's test" if powers.parse_power(self.use.entry).mastery else "Focus Power Test"
        return Choice(prompt=f"The {test_name} failed.", by=Role.EXPLORER, only=[failure.who], options=options)

    def _resolve_focus(self, area: Area, psyker: Character, plan: FocusPlan, result: SkillResult) -> Effects:
        game, power, target = area.game, plan.power, area.find_character(self.use.target)
        works = result.passed
        if works and power.is_opposed and target and target is not psyker:
            request = area.build_request(target, "Willpower", tags=_RESISTANCE_TAGS)
            resistance = resolve_test(game, replace(request, is_opposed=True))
            is_immune = resistance.passed and resistance.roll is None
            works = not is_immune and bool(resolve_opposed(result, resistance))
        outcome_text = "works" if works else "is resisted" if result.passed else "fails"
        log_character_note(game, psyker, f"{power.name} {outcome_text}")
        row = None if power.mastery else self._roll_outcome(game, psyker, plan, result.roll)
        is_mirrored = row is not None and row.id == outcomes.MIRROR_ROW_ID
        if works and not is_mirrored:
            _deal_damage(area, psyker, target, plan)
            if self.use.is_sustained:
                _sustain_power(game, psyker, plan)
        effects = outcomes.apply_outcome(area, psyker, row) if row else []
        if is_mirrored and result.passed:
            if power.damage:
                _deal_damage(area, psyker, psyker, plan)
            else:
                damage = roll_damage(game.dice, "1d10+5", is_attack=False)
                area.apply_hit(psyker, Hit(damage=damage, damage_type="E", ignores_armour=True, ignores_daemonic=True))
        if not is_present(psyker) or any(map(psyker.find_condition, ("unconscious", "powers_blocked"))):
            remove_condition(game, psyker, "sustaining")
        return [*effects, *(self.passed if works and not is_mirrored else ())]

    def _roll_outcome(self, game: Game, psyker: Character, plan: FocusPlan, roll: int | None) -> OutcomeRow | None:
        """Return the row of Phenomena or Perils that the test's `roll` causes, or None."""
        use, local_warp = self.use, plan.local_warp
        perils_modifiers = [*local_warp.perils_roll, *use.table_modifiers]
        if psyker.find_condition("blood_rain"):
            return outcomes.roll_perils(game, psyker, perils_modifiers)
        if not (use.push or (use.strength == "unfettered" and is_double(roll))):
            return None
        is_renegade = powers.is_renegade(psyker)
        modifiers = [
            Modifier("Push", use.push * (10 if is_renegade else 5)),
            Modifier("renegade", 5 * plan.psy_rating * (is_renegade and not use.push)),
            Modifier("sustaining", 10 * max(0, plan.sustained_count - 1)),
            *local_warp.phenomena_roll,
            *use.table_modifiers,
        ]
        row = outcomes.roll_phenomena(game, psyker, modifiers, takes_lower=local_warp.takes_lower_phenomena_roll)
        return outcomes.roll_perils(game, psyker, perils_modifiers) if row.id == outcomes.PERILS_ROW_ID else row


def _deal_damage(area: Area, psyker: Character, target: Character | None, plan: FocusPlan) -> None:
    """Roll the damage of `plan.power`, if it has any, and apply it to `target` if there is one."""
    if not (power := plan.power).damage:
        return
    damage = roll_damage(area.game.dice, power.get_damage_formula(plan.psy_rating), is_attack=False)
    if isinstance(psyker, Explorer) and not isinstance(target, Explorer):  # a foe's damage roll is logged as secret
        area.game.log_events(RollEvent(what="Damage", roll=damage.roll, who=psyker.id))
    if target:
        hit = Hit(
            damage=damage,
            damage_type=power.damage_type,
            penetration=power.penetration,
            ignores_daemonic=True,
            source=power.name,
        )
        area.apply_hit(target, hit, psyker)


def _sustain_power(game: Game, psyker: Character, plan: FocusPlan) -> None:
    """Record `plan.power` as sustained, and end each other power that the penalty lowers to Psy Rating 0."""
    name, penalty = plan.power.name, powers.get_sustain_penalty(plan.sustained_count)
    powers.stop_sustaining(game, psyker, name)
    if plan.power.mastery:
        add_condition(game, psyker, "sustaining", detail=name + powers.NAVIGATOR_DETAIL_SUFFIX)
        return
    add_condition(game, psyker, "sustaining", detail=powers.format_sustained_detail(name, plan.psy_rating + penalty))
    for other_name, rating in powers.get_sustained_ratings(psyker).items():
        if rating <= penalty:
            powers.stop_sustaining(game, psyker, other_name)
