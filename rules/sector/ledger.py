"""Accounting for a faction's purchases, repairs and salvage.

The battles themselves are played on the tabletop. A transaction also counts the faction's hidden worlds, and secret
links if a GM enters it. Other players then see the amount but not its cause.
"""

from collections.abc import Mapping

from rules.errors import UserError
from rules.game import Game
from rules.log_events import RollEvent
from rules.operations import Operation
from rules.sector.benefits import BattleCircumstances, FactionBenefits, PurchaseType, compute_benefits
from rules.sector.models import Faction, list_known_worlds, require_faction_control
from rules.sector.ownership import adjust_balances
from rules.sector.tables import PerkId, load_trait_tables

TRAINING_EXPERIENCE_DICE = "1d3+1"
MAX_BANNERS = 10  # of one kind
MISSING_PURCHASE_TYPE_HINT = "run the command again with the on option, to say what you are paying for."
_DISCOUNT_PERKS: set[PerkId] = {"titan", "titan_weapon", "upgrade", "scion", "extra_scion_weapon", "cheap_repair"}
_PERKS_BY_PURCHASE_TYPE: dict[PurchaseType, PerkId] = {
    "titan": "titan",
    "scion": "scion",
    "scion_weapon": "scion",
    "extra_scion_weapon": "scion",
}


def _get_actual_and_public_benefits(
    game: Game, faction: Faction, battle: BattleCircumstances | None = None
) -> tuple[FactionBenefits, FactionBenefits]:
    """Return the benefits that apply for the current user, and the subset that players can see.

    Raises UserError if the user does not control `faction`.
    """
    require_faction_control(game, faction)
    return compute_benefits(game, faction, battle), compute_benefits(game, faction, battle, public=True)


def _require_chosen_specialities(game: Game, faction: Faction, perk: PerkId | None) -> None:
    """Raise UserError if a world of `faction` would grant `perk`, but its speciality has not been chosen."""
    for named_world in list_known_worlds(game):
        world, trait = named_world.world, named_world.world.trait_row
        is_pending = world.controller == faction.id and not world.speciality
        if is_pending and trait and trait.kinds and any(grant.perk == perk for grant in trait.perks):
            raise UserError(
                t"Nothing was spent. {named_world.name} has {trait.name}, which makes one kind cheaper, and that kind "
                t"is not chosen yet. Open the world with {Operation.EDIT_SECTOR_WORLD}, and choose it first."
            )


def require_no_discounts(game: Game, faction: Faction) -> None:
    """Raise UserError if the price that `faction` pays depends on the purchase type, which the user omitted."""
    require_faction_control(game, faction)
    has_discount = any(
        grant.perk in _DISCOUNT_PERKS
        for named_world in list_known_worlds(game)
        if named_world.world.controller == faction.id and named_world.world.trait_row
        for grant in named_world.world.trait_row.perks
    )
    if has_discount or faction.supply:
        raise UserError(f"Nothing was spent. {faction.name} pays less for some things, so {MISSING_PURCHASE_TYPE_HINT}")


def record_repair_by_cost(game: Game, faction: Faction, cost: int, kind: str, label: str) -> None:
    """Pay `cost` for repairs. Raises UserError if a trait could lower it, which takes the Structure and Scale."""
    benefits, _ = _get_actual_and_public_benefits(game, faction)
    _require_unit_kind(game, faction, benefits, "cheap_repair", kind)
    if sources := benefits.list_sources("cheap_repair", kind):
        raise UserError(
            f"Nothing was spent. {sources[0].trait.name} lowers the price of this repair. "
            "Give the structure and scale options instead of cost."
        )
    _pay_for_repairs(game, faction, cost, label)


def _require_unit_kind(game: Game, faction: Faction, benefits: FactionBenefits, perk: PerkId | None, kind: str) -> None:
    """Raise UserError if `perk` discounts some kind, and `kind` is blank or the discounted kind is not chosen."""
    if perk and not benefits.list_sources(perk, kind):
        _require_chosen_specialities(game, faction, perk)
    if perk and not kind and (sources := benefits.list_sources(perk)):
        discounted_kinds = " and ".join(
            load_trait_tables().get_kind_names(source.trait.kinds)[source.speciality] for source in sources
        )
        raise UserError(
            f"Give the kind option too, since {sources[0].trait.name} lowers the price for {discounted_kinds}."
        )


def _choose_public_reason(game: Game, generic_reason: str, detail: str, *, secret: bool) -> str:
    """Return `detail`, or if it is `secret`, log it for the GM and return `generic_reason`."""
    if secret:
        game.log_note(detail, secret=True)
    return generic_reason if secret else detail


def record_purchase(
    game: Game, faction: Faction, purchase_type: PurchaseType, cost: int, kind: str, label: str
) -> None:
    benefits, public_benefits = _get_actual_and_public_benefits(game, faction)
    _require_unit_kind(game, faction, benefits, _PERKS_BY_PURCHASE_TYPE.get(purchase_type), kind)
    price = benefits.get_price(purchase_type, cost, kind)
    detail = f"{label}, {cost} less a discount of {cost - price}" if price < cost else label
    _spend_armoury(
        game,
        faction,
        price,
        _choose_public_reason(
            game, label, detail, secret=price != public_benefits.get_price(purchase_type, cost, kind)
        ),
    )
    if purchase_type == "scion" and benefits.list_sources("veterans"):
        game.log_note("Glory and Honour: that Banner is Veteran", secret=not public_benefits.list_sources("veterans"))


def record_repair(game: Game, faction: Faction, structure: int, scale: int, kind: str = "") -> None:
    benefits, public_benefits = _get_actual_and_public_benefits(game, faction)
    _require_unit_kind(game, faction, benefits, "cheap_repair", kind)
    price, public_price = (variant.get_repair_price(structure, scale, kind) for variant in (benefits, public_benefits))
    detail = f"{structure} Structure at {price // structure} each"
    _pay_for_repairs(game, faction, price, _choose_public_reason(game, "Repairs", detail, secret=price != public_price))


def _pay_for_repairs(game: Game, faction: Faction, price: int, label: str) -> None:
    """Pay `price`, spending Supply Route points before Armoury because they expire."""
    supply_spent = min(faction.supply, price)
    _spend_armoury(game, faction, price - supply_spent, label)
    faction.supply = game.log_change(
        f"{faction.name}: repair points", faction.supply, faction.supply - supply_spent, reason=label
    )


def _spend_armoury(game: Game, faction: Faction, price: int, reason: str) -> None:
    if price > faction.armoury:
        raise UserError(f"That needs {price:,} Armoury, and {faction.name} has {faction.armoury:,}.")
    adjust_balances(game, faction, armoury=-price, reason=reason)


def record_battle_result(
    game: Game,
    faction: Faction,
    battle: BattleCircumstances,
    *,
    lost: bool,
    own_losses: int,
    enemy_losses: int,
    banners: Mapping[str, int],
) -> None:
    """Add salvage for the points destroyed on each side and Honour from traits, and make the traits' rolls."""
    benefits, public_benefits = _get_actual_and_public_benefits(game, faction, battle)

    def is_perk_secret(perk: PerkId) -> bool:
        return benefits.get_total(perk) != public_benefits.get_total(perk)

    game.log_note(f"{faction.name} records the result of a battle")
    for losses, percent, public_percent, side_label in (
        (own_losses, benefits.own_salvage, public_benefits.own_salvage, "own"),
        (enemy_losses, benefits.enemy_salvage, public_benefits.enemy_salvage, "enemy"),
    ):
        if losses:
            reason = _choose_public_reason(
                game, "salvage", f"{percent}% of {losses:,} {side_label} losses", secret=percent != public_percent
            )
            adjust_balances(game, faction, armoury=losses * percent // 100, reason=reason)
    if not lost and (honour := benefits.get_total("battle_honour")):
        reason = _choose_public_reason(game, "", "Remembrancer Scholarum", secret=is_perk_secret("battle_honour"))
        adjust_balances(game, faction, honour=honour, reason=reason)
    reminders: dict[PerkId, str] = {
        "own_weapon": "Preservation Teams: recover one disabled weapon from a friendly Titan",
        "enemy_weapon": "Adapt and Evolve: take one enemy weapon that still works",
        "kill_experience": f"Annals of War: {benefits.get_total('kill_experience'):+} Experience for each kill",
    }
    for perk, text in reminders.items():
        if benefits.list_sources(perk):
            game.log_note(text, secret=is_perk_secret(perk))
    if benefits.list_sources("training"):
        game.roll_and_log(
            "Expert Training, Experience for one crew or Commander",
            TRAINING_EXPERIENCE_DICE,
            secret=is_perk_secret("training"),
        )
    for banner in load_trait_tables().banners.rows if benefits.list_sources("knight_works") else ():
        for number in range(1, banners.get(banner.id, 0) + 1):
            roll = game.dice.roll_formula("1d6", benefits.production_bonus)
            label = f"{banner.name} Banner {number}, on {banner.needs}+"
            result = "a new Scion" if roll.total >= banner.needs else "nothing"
            game.log_events(RollEvent(what=label, roll=roll, result=result, secret=is_perk_secret("knight_works")))


def roll_crew(game: Game, faction: Faction) -> None:
    benefits, public_benefits = _get_actual_and_public_benefits(game, faction)
    if not (max_tested_roll := benefits.get_total("tested_crews")):
        raise UserError(f"{faction.name} holds no Noble Scholarum.")
    roll, label = game.dice.roll_formula("1d6"), f"{faction.name}: a new Titan crew"
    result = "Tested" if roll.total <= max_tested_roll else "as the campaign's usual table gives"
    game.log_events(
        RollEvent(what=label, roll=roll, result=result, secret=not public_benefits.list_sources("tested_crews"))
    )


def roll_seneschal(game: Game, faction: Faction) -> None:
    benefits, public_benefits = _get_actual_and_public_benefits(game, faction)
    if not (benefits.list_sources("veterans") and faction.household):
        raise UserError("That roll is for a Knight Household that holds a world with Glory and Honour.")
    game.roll_table(
        load_trait_tables().seneschals,
        f"{faction.name}: a new Seneschal",
        secret=not public_benefits.list_sources("veterans"),
    )
