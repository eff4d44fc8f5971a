import pytest

from rules.campaign.engine import run_effects
from rules.dice import Dice
from rules.endeavours import services
from rules.endeavours.effects import GainObjectiveBonus
from rules.endeavours.grants import ColonyGrant, list_head_starts
from rules.endeavours.models import EndeavourLedger
from rules.endeavours.standing import list_relationships
from rules.errors import UserError
from rules.expeditions import encounters, tables
from rules.expeditions import services as expedition_services
from rules.ships.tables import load_component_table
from rules.treasure.models import TreasureItem
from rules.worlds import tables as world_tables
from rules.worlds.models import Deposit, Inhabitants, LonePlanet
from rules.worlds.repository import delete_world_entity, resolve_ref
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, create_world, grant_reward, resolve_decision
from tests.support.factories import create_game


def snapshot_campaign_entities(game):
    return [
        entity.model_dump()
        for entity in game.entities.list_loaded()
        if entity.kind not in ("expedition", "encounter", "explorer")
    ]


def test_every_reward_changes_the_campaign_and_only_once():
    reward_sources = [("site", site) for site in tables.load_site_table().rows] + [
        ("motive", m) for m in tables.get_motives_by_id().values()
    ]
    for part, source in reward_sources:
        for reward in source.rewards:
            for reward_option in [reward_option.id for reward_option in reward.ways] or [""]:
                game = create_game(Dice(reward.id), explorer_count=1)
                posted_expedition = create_posted_expedition(game, **{part: source.id})
                before = snapshot_campaign_entities(game)
                encounter = grant_reward(game, posted_expedition, reward.id, reward_option)
                while encounter.waiting:
                    resolve_decision(game, encounter, roll=1)
                assert snapshot_campaign_entities(game) != before, reward.id
                expedition_services.change_expedition_part(game, posted_expedition, part, [])
                expedition_services.change_expedition_part(game, posted_expedition, part, [source.id])
                with pytest.raises(UserError, match="granted already"):
                    grant_reward(game, posted_expedition, reward.id, reward_option)


@pytest.mark.parametrize(
    ("site", "reward", "face", "count", "types", "origin"),
    [
        ("derelict-vessel", "prime-salvage", 1, 1, {"component"}, None),
        ("derelict-vessel", "prime-salvage", 5, 3, {"component"}, None),
        ("jungle", "xenotech-cache", 2, 5, None, "xenos"),
        ("chaos-scarred-region", "potent-relics", 10, 11, None, "cursed"),
        ("ancient-warzone", "weapons-cache", 9, 9, {"melee", "ranged"}, None),
        ("ancient-warzone", "relics-of-battle", 1, 6, {"gear"}, None),
        ("ancient-warzone", "unknown-archeotech", 4, 4, None, "archeotech"),
    ],
)
def test_treasure_has_the_stated_number_type_and_origin(site, reward, face, count, types, origin):
    game = create_game()
    posted_expedition, game.dice = create_posted_expedition(game, site), ScriptedDice(face, fallback_seed=1)
    grant_reward(game, posted_expedition, reward)
    designs = [item.design for item in game.entities.find_all(TreasureItem)]
    assert len(designs) == count
    assert types in (None, {design.type for design in designs})
    assert origin is None or {design.origin for design in designs} == {origin}


def test_an_eldar_sites_treasure_is_of_peerless_elegance():
    game = create_game()
    grant_reward(game, create_posted_expedition(game, "lost-city", "bones-of-the-eldar"), "secret-lore")
    assert {(item.design.origin, item.design.marks) for item in game.entities.find_all(TreasureItem)} == {
        ("xenos", ("peerless-elegance",))
    }


def test_meat_locker_gives_one_extra_item_per_two_degrees():
    game = create_game(explorer_count=2)
    resolve_decision(
        game, grant_reward(game, create_posted_expedition(game, "warrens-and-hollows"), "meat-locker"), roll=10, base=80
    )
    assert len(game.entities.find_all(TreasureItem)) == 3


def test_the_explorers_choose_a_real_archeotech_component():
    game = create_game()
    resolve_decision(
        game, grant_reward(game, create_posted_expedition(game, motive="gifts-of-the-machine-god"), "payment-from-mars")
    )
    assert [load_component_table()[item.design.base].origin for item in game.entities.find_all(TreasureItem)] == [
        "archeotech"
    ]


@pytest.mark.parametrize("seed", range(8))
def test_looting_a_cache_costs_two_an_item_and_ten_a_component(seed):
    game, resource = create_game(Dice(seed)), world_tables.load_resource_tables().types["archeotech"].rows[0].id
    cache = Deposit(category="archeotech", resource=resource, abundance=70)
    posted_expedition = create_posted_expedition(game, location=create_world(game, deposits=[cache]))
    run_effects(game, encounters.loot_cache(game, posted_expedition, cache.id))
    items = [item.design for item in game.entities.find_all(TreasureItem)]
    components = sum(design.type == "component" for design in items)
    assert 2 <= len(items) <= 6
    assert cache.abundance == 70 - 2 * (len(items) - components) - 10 * components
    cache.abundance = 1
    run_effects(game, encounters.loot_cache(game, posted_expedition, cache.id))
    assert (len(game.entities.find_all(TreasureItem)), cache.abundance) == (len(items) + 1, 0)
    with pytest.raises(UserError, match="Nothing is left"):
        encounters.loot_cache(game, posted_expedition, cache.id)


def test_deposit_rewards_raise_abundance_and_create_missing_world():
    game = create_game()
    posted_expedition = create_posted_expedition(game, "death-zone", "powder-keg")
    grant_reward(game, posted_expedition, "the-promethium-fields")
    new_deposits = resolve_ref(game, posted_expedition.setting.world).place.deposits[-3:]
    before, game.dice = [deposit.abundance for deposit in new_deposits], ScriptedDice(*[2] * 25)
    assert all(53 <= abundance <= 80 for abundance in before)
    grant_reward(game, posted_expedition, "rare-minerals", "richer-deposits")
    assert [deposit.abundance for deposit in new_deposits] == [abundance + 7 for abundance in before]


def test_points_standing_and_colony_rewards_are_saved():
    game = create_game()
    location = create_world(game)
    posted_expedition = create_posted_expedition(game, "derelict-vessel", "winterscales-lost-world", location)
    grant_reward(game, posted_expedition, "valuable-survivors", count=3)
    grant_reward(game, posted_expedition, "the-route-sold", "to-chorda")
    assert game.entities.get_singleton(EndeavourLedger).held_points == 45
    titles = ["Peer (Chorda Dynasty)", "Good Reputation (Chorda Dynasty)", "Rival (Winterscale Dynasty)"]
    assert [tie.title for tie in list_relationships(game)] == titles
    posted_expedition = create_posted_expedition(game, "jungle", "the-lost-crusade", location)
    grant_reward(game, posted_expedition, "lost-colony")
    grant_reward(game, posted_expedition, "the-widows-holding")
    assert [grant.points for grant in list_head_starts(game, location.ref)] == [150]
    expected_colony = {"type": "research", "size": 3, "productivity": 8, "complacency": 8, "order": 3, "piety": 7}
    assert game.entities.find_all(ColonyGrant)[0].colony.model_dump() == expected_colony


def test_expedition_endeavour_includes_motive_boon():
    game = create_game()
    posted_expedition = create_posted_expedition(game, motive="heretic-gold")
    endeavour = expedition_services.create_expedition_endeavour(game, posted_expedition, "lesser")
    for objective in endeavour.objectives:
        services.achieve_objective(game, endeavour, objective)
    assert endeavour.points == 925
    with pytest.raises(UserError, match="already"):
        grant_reward(game, posted_expedition, "heretic-gold-boon")


@pytest.mark.parametrize(("faces", "profit_factor"), [((6,), 40), ((7, 1), 39), ((10, 17), 38)])
def test_an_endeavour_on_a_maiden_world_may_bring_a_misfortune(faces, profit_factor):
    game, development = create_game(), world_tables.load_inhabitant_tables().developments.rows[0].id
    eldar = Inhabitants(species="eldar", development=development, former_habitability="inhospitable")
    posted_expedition, game.dice = (
        create_posted_expedition(game, location=create_world(game, inhabitants=eldar)),
        ScriptedDice(*faces),
    )
    run_effects(game, expedition_services.create_expedition_endeavour(game, posted_expedition, "lesser"))
    assert game.dynasty.profit_factor == profit_factor


def test_reward_points_go_to_expedition_endeavour_while_it_is_open():
    game = create_game()
    posted_expedition = create_posted_expedition(game, "derelict-vessel", "a-better-path")
    own_endeavour = expedition_services.create_expedition_endeavour(game, posted_expedition, "lesser")
    other_endeavour = services.begin_endeavour(game, services.build_endeavour("Another"))
    grant_reward(game, posted_expedition, "worlds-charted")
    services.abandon_endeavour(game, own_endeavour)
    grant_reward(game, posted_expedition, "valuable-survivors")
    assert (own_endeavour.points, other_endeavour.points) == (50, 15)


@pytest.mark.parametrize("is_reference_cleared", [False, True])
def test_deposit_reward_asks_the_gm_when_the_world_is_gone(is_reference_cleared):
    game = create_game()
    location = create_world(game)
    expedition = create_posted_expedition(game, "death-zone", "powder-keg", location)
    delete_world_entity(game, location.entity)
    if is_reference_cleared:
        expedition.setting.world = ""
    encounter = grant_reward(game, expedition, "the-promethium-fields")
    assert encounter.waiting[0].secret
    assert game.entities.find_all(LonePlanet) == []
    resolve_decision(game, encounter)
    (planet,) = game.entities.find_all(LonePlanet)
    assert not planet.world.revealed
    assert not encounter.waiting
    assert all(event.secret for event in game.events if planet.world.name in repr(event))


@pytest.mark.parametrize("has_other_endeavour", [False, True])
def test_granted_motive_bonus_moves_to_the_expedition_endeavour(has_other_endeavour):
    game = create_game()
    motive, reward, bonus = next(
        (motive, reward, effect.boon)
        for motive in tables.get_motives_by_id().values()
        for reward in motive.rewards
        for effect in reward.effects
        if isinstance(effect, GainObjectiveBonus)
    )
    holder = game.entities.get_singleton(EndeavourLedger)
    if has_other_endeavour:
        holder = services.begin_endeavour(game, services.build_endeavour("Another"))
    expedition = create_posted_expedition(game, motive=motive.id)
    grant_reward(game, expedition, reward.id)
    assert holder.boons == [bonus]
    assert expedition_services.create_expedition_endeavour(game, expedition, "lesser").boons == [bonus]
    assert holder.boons == []
