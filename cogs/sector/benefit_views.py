"""The screen that lists the effects of a faction's Planetary Traits, and its recruitment rolls."""

from collections.abc import Iterator
from typing import Literal

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import (
    LOCK_EMOJI,
    SEPARATOR,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    Text,
    format_count,
    format_events,
    format_subtext,
    join_markdown,
    mark_if_hidden,
    truncate_text,
)
from cogs.sector.formatting import format_faction_name
from rules.crew import Role
from rules.game import Game
from rules.sector import ledger
from rules.sector.benefits import (
    BASE_ENEMY_SALVAGE_PERCENT,
    BASE_OWN_SALVAGE_PERCENT,
    MIN_DISCOUNTED_PRICE,
    MIN_TITAN_WEAPON_PRICE,
    REPAIR_COST_MULTIPLIER,
    BattleCircumstances,
    BenefitSource,
    FactionBenefits,
    PurchaseType,
    compute_benefits,
)
from rules.sector.models import Faction, can_control_faction, list_known_worlds
from rules.sector.tables import PerkId, load_trait_tables
from rules.worlds.models import StarSystem

BATTLE_ROLE_LABELS = {"defender": "Defender", "attacker": "Attacker"}

BATTLE_PERK_TEMPLATES: dict[PerkId, str] = {
    "battlegroup": "+{} battlegroup points",
    "stratagems": "+{} Stratagem points",
    "ground_assets": "+{} Stratagem points, for Ground Assets only",
    "limited_uses": "+{} to the uses of each Limited weapon",
}
POST_BATTLE_PERK_TEMPLATES: dict[PerkId, str] = {
    "own_weapon": "Recover one disabled weapon from a friendly Titan",
    "enemy_weapon": "Take one enemy weapon that still works",
    "battle_honour": "+{} Honour for a win or a draw",
    "training": f"{ledger.TRAINING_EXPERIENCE_DICE} Experience for one crew or Knight Commander",
    "kill_experience": "+{} Experience for a Titan kill, and to a Knight Commander for a Banner",
}
REINFORCEMENT_PERK_TEMPLATES: dict[PerkId, str] = {
    "tested_crews": "New Titan crews are Tested on 1-{}",
    "veterans": "Bought or reinforced Banners are Veteran",
}


def build_benefits_screen(
    game: Game, faction: Faction, battle: BattleCircumstances, role: str, cost: int | None
) -> PrivateScreen:
    """Return the benefits of `faction` in `battle`. With a blank `role`, defender-only benefits are marked."""
    benefits = compute_benefits(game, faction, battle)
    system_name = game.entities.get_names(StarSystem, ids=[battle.system_id]).get(battle.system_id)
    system_worlds = [
        named_world
        for named_world in list_known_worlds(game)
        if system_name and not battle.contested_world_id and named_world.world.system == battle.system_id
    ]
    conditional_world_names = [
        named_world.name
        for named_world in system_worlds
        if named_world.world.trait_row and any(perk.reach == "world" for perk in named_world.world.trait_row.perks)
    ]
    location_text = (
        f"A battle in {system_name}"
        if system_name
        else "Give the system option to see benefits that depend on where the battle is"
    )
    can_control = can_control_faction(game, faction)
    return PrivateScreen(
        t"## {format_faction_name(faction.badge, faction.name)}",
        format_subtext(join_markdown(" · ", [location_text, BATTLE_ROLE_LABELS.get(role)])),
        _build_section("In battle", _format_perks(benefits, BATTLE_PERK_TEMPLATES, mark_defender_only=not role)),
        _build_section(
            "After a battle",
            [
                *_format_salvage(benefits, mark_defender_only=not role),
                *_format_perks(benefits, POST_BATTLE_PERK_TEMPLATES),
                *_format_scion_production(benefits),
            ],
        ),
        format_subtext(f"Its defender salvages more if the world fought over is {conditional_world_names[0]}.")
        if conditional_world_names
        else None,
        _build_section(
            "Purchases and repairs",
            [*_format_discounts(benefits, cost), *_format_repair_benefits(benefits, faction)],
        ),
        _build_section("Reinforcements", _format_perks(benefits, REINFORCEMENT_PERK_TEMPLATES)),
        format_subtext(f"{LOCK_EMOJI} These come from hidden worlds. Only GMs and the player who holds them see them.")
        if any(source.named_world.hidden for source in benefits.sources)
        else None,
        SEPARATOR,
        format_subtext(
            "Pay for a purchase or repair with /sector spend. After a battle, a GM adds salvage with /sector aftermath."
        ),
        _roll_recruit.build_button(faction, "Roll a new crew", "crew")
        if can_control and benefits.list_sources("tested_crews")
        else None,
        _roll_recruit.build_button(faction, "Roll a new Seneschal")
        if can_control and benefits.household and benefits.list_sources("veterans")
        else None,
    )


def _build_section(title: str, lines: list[Text]) -> ScreenPart:
    return [t"### {title}", lines] if lines else None


def _format_benefit(text: str, sources: list[BenefitSource], *, mark_defender_only: bool = False) -> Text:
    if not sources:
        return t"{text}"
    trait_names = " and ".join(dict.fromkeys(source.trait.name for source in sources))
    world_text = (
        truncate_text(sources[0].named_world.name, 30) if len(sources) == 1 else format_count(len(sources), "world")
    )
    condition_text = ", if defending" * (mark_defender_only and sources[0].grant.defending)
    hidden = any(source.named_world.hidden for source in sources)
    return join_markdown(
        "\n", [t"{mark_if_hidden(text, hidden)}{condition_text}", format_subtext(f"{trait_names} · {world_text}")]
    )


def _format_perks(
    benefits: FactionBenefits, templates: dict[PerkId, str], *, mark_defender_only: bool = False
) -> list[Text]:
    return [
        _format_benefit(template.format(benefits.get_total(perk)), sources, mark_defender_only=mark_defender_only)
        for perk, template in templates.items()
        if (sources := benefits.list_sources(perk))
    ]


def _format_salvage(benefits: FactionBenefits, *, mark_defender_only: bool) -> Iterator[Text]:
    rates: list[tuple[PerkId, int, int, str]] = [
        ("own_salvage", benefits.own_salvage, BASE_OWN_SALVAGE_PERCENT, "your own"),
        ("enemy_salvage", benefits.enemy_salvage, BASE_ENEMY_SALVAGE_PERCENT, "the enemy's"),
    ]
    for perk, percent, base_percent, side_label in rates:
        best_sources = [source for source in benefits.list_sources(perk) if source.grant.value == percent]
        yield _format_benefit(
            f"Salvage {percent}% of {side_label} losses{f', not {base_percent}%' * bool(best_sources)}",
            best_sources,
            mark_defender_only=mark_defender_only,
        )
        if mark_defender_only and best_sources and best_sources[0].grant.defending:
            for fallback_source in (source for source in benefits.list_sources(perk) if not source.grant.defending):
                yield _format_benefit(
                    f"Salvage {fallback_source.grant.value}% of {side_label} losses otherwise", [fallback_source]
                )


def _format_scion_production(benefits: FactionBenefits) -> Iterator[Text]:
    if sources := benefits.list_sources("knight_works"):
        target_text = ", ".join(f"{row.name} {row.needs}+" for row in load_trait_tables().banners.rows)
        bonus = f"{benefits.production_bonus:+}" * bool(benefits.production_bonus)
        yield _format_benefit(f"Each Banner rolls 1d6{bonus} for a new Scion: {target_text}", sources)


def _format_discounts(benefits: FactionBenefits, cost: int | None) -> Iterator[Text]:
    def format_discount(
        label: str, purchase_type: PurchaseType, sources: list[BenefitSource], min_price: int, kind: str = ""
    ) -> Iterator[Text]:
        if sources:
            discount = sum(source.grant.value for source in sources)
            minimum_text = f", to a minimum of {min_price}" * bool(min_price)
            price = f" ({cost} → {benefits.get_price(purchase_type, cost, kind)})" if cost else ""
            yield _format_benefit(f"{label}: {discount} points less{minimum_text}{price}", sources)

    extra_weapon_sources = benefits.list_sources("extra_scion_weapon") if benefits.household else []
    for kind, name in load_trait_tables().get_kind_names("titans").items():
        yield from format_discount(f"A {name}, before weapons", "titan", benefits.list_sources("titan", kind), 0, kind)
    yield from format_discount(
        "Titan weapons", "titan_weapon", benefits.list_sources("titan_weapon"), MIN_TITAN_WEAPON_PRICE
    )
    yield from format_discount("Titan Upgrades", "upgrade", benefits.list_sources("upgrade"), MIN_DISCOUNTED_PRICE)
    yield from format_discount(
        "An extra Scion's weapons", "extra_scion_weapon", extra_weapon_sources, MIN_DISCOUNTED_PRICE
    )
    for kind, name in load_trait_tables().get_kind_names("knights").items():
        yield from format_discount(
            f"A {name} Scion, and each weapon",
            "scion",
            benefits.list_sources("scion", kind),
            MIN_DISCOUNTED_PRICE,
            kind,
        )


def _format_repair_benefits(benefits: FactionBenefits, faction: Faction) -> Iterator[Text]:
    for source in benefits.list_sources("cheap_repair"):
        name = load_trait_tables().get_kind_names(source.trait.kinds)[source.speciality]
        yield _format_benefit(
            f"Repairing a {name}: its Scale for each Structure point, not Scale × {REPAIR_COST_MULTIPLIER}", [source]
        )
    if faction.supply:
        yield _format_benefit(f"{faction.supply} points for repairs only, until the next End phase", [])


@control_handler("sector.recruit", Faction, Role.EXPLORER, StalenessPolicy.BROWSE)
def _roll_recruit(ctx: Context, faction: Faction, recruit_type: Literal["crew", ""]) -> Response:
    if recruit_type == "crew":
        ledger.roll_crew(ctx.game, faction)
    else:
        ledger.roll_seneschal(ctx.game, faction)
    lines = format_events(ctx.game, ctx.game.events, include_secrets=True)
    if ctx.game.events[-1].secret:
        return PrivateScreen(lines, accent=Accent.SECRET, force_new_message=True)
    return PublicScreen(lines)
