"""Preparing a hazard in private, triggering it, and granting rewards.

A function that starts an encounter only fills its `agenda`. The caller must then run the flow.
"""

from collections.abc import Collection

from rules import teams
from rules.endeavours import deposit_refs
from rules.endeavours.effects import ChangeAchievementPoints, GainObjectiveBonus
from rules.errors import UserError
from rules.expeditions import tables
from rules.expeditions.checks import assign_targets
from rules.expeditions.dangers import get_trigger_count, list_dangers
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.event_effects import activate_hazard, choose_variant, choose_victims
from rules.expeditions.fear import RequestEnemyFearTest
from rules.expeditions.foes import add_enemy_groups
from rules.expeditions.models import Encounter, Expedition, ExpeditionSetting
from rules.expeditions.reward_effects import LootCache
from rules.flows import Effect
from rules.game import Game
from rules.health.recovery import end_round_conditions
from rules.operations import Operation
from rules.worlds.models import Deposit

MAX_REWARD_COUNT = 100


def get_team_ids(game: Game, scope: Expedition | ExpeditionSetting) -> list[str]:
    """Return the ids of the explorers who face a hazard in `scope`, in seating order."""
    crew_ids = [explorer.id for explorer in game.crew]
    if isinstance(scope, Expedition) and not scope.is_team_implicit:
        return [explorer_id for explorer_id in crew_ids if explorer_id in scope.team]
    locations = teams.get_locations(game)
    aboard_ids = [explorer_id for explorer_id in crew_ids if explorer_id not in locations]
    if isinstance(scope, Expedition):
        present_ids = {explorer.id for explorer in teams.list_landed_explorers(game, scope)} | {
            explorer_id
            for explorer_id, location in locations.items()
            if location.host_key in (scope.key, ("site", scope.discovery_site))
        }
        return [explorer_id for explorer_id in crew_ids if explorer_id in present_ids or explorer_id in aboard_ids]
    if not scope.world and len(set(locations.values())) == 1:  # the only team that is off the ship
        return list(locations)
    landed_ids = [explorer_id for explorer_id, location in locations.items() if location.world == scope.world]
    return (landed_ids if scope.world else []) or aboard_ids or crew_ids


def _create_encounter(game: Game, name: str, scope: Expedition | ExpeditionSetting) -> Encounter:
    if isinstance(scope, ExpeditionSetting):
        return game.entities.add(Encounter(name=name, setting=scope, team=get_team_ids(game, scope)))
    setting = ExpeditionSetting(site=scope.setting.site, world=scope.setting.world, territory=scope.setting.territory)
    return game.entities.add(Encounter(name=name, setting=setting, expedition=scope.id, team=get_team_ids(game, scope)))


def _require_team(game: Game, team_ids: list[str]) -> None:
    if game.crew and not team_ids:
        raise UserError(
            "Nobody is on this expedition. A player must press Join team, or a GM choose the team on the More page."
        )


def roll_danger(
    game: Game, scope: Expedition | ExpeditionSetting, excluded: tables.HazardDefinition | None = None
) -> tables.HazardDefinition:
    """Return a random danger of the site. An expedition draws them all before any repeats."""
    site = tables.load_site_table()[(scope if isinstance(scope, ExpeditionSetting) else scope.setting).site]
    if not (dangers := [danger for danger in list_dangers(game, site) if danger != excluded]):
        raise UserError(f"{site.name} has no other danger that is switched on. Switch one on, or add a row.")
    counts = [get_trigger_count(scope, danger) if isinstance(scope, Expedition) else 0 for danger in dangers]
    min_count = min(counts)
    return game.dice.pick_one([danger for danger, count in zip(dangers, counts, strict=True) if count == min_count])


def prepare_encounter(game: Game, scope: Expedition | ExpeditionSetting, hazard: tables.HazardDefinition) -> Encounter:
    """Create an encounter for `hazard`, hidden from players until `trigger_encounter` is called."""
    encounter = _create_encounter(game, hazard.name, scope)
    set_encounter_hazard(game, encounter, hazard)
    return encounter


def set_encounter_hazard(
    game: Game, encounter: Encounter, hazard: tables.HazardDefinition, variant_id: str = ""
) -> None:
    """Set the hazard and enemies of `encounter`, choosing a variant unless `variant_id` is given.

    Raises UserError if the encounter has already been triggered.
    """
    _require_untriggered(encounter)
    variant = choose_variant(game, encounter, hazard, variant_id)
    if hazard.id != encounter.hazard:
        encounter.exposed = choose_victims(game, hazard, encounter.team)
    encounter.name, encounter.hazard, encounter.variant = hazard.name, hazard.id, variant.id if variant else ""
    encounter.forces, encounter.added_row = [], hazard.row if isinstance(hazard, tables.AddedHazard) else None
    add_enemy_groups(game, encounter, [*hazard.foes, *(variant.foes if variant else ())])
    game.log_note(f"Danger prepared: {hazard.name}", secret=True)


def set_exposed_explorers(game: Game, encounter: Encounter, explorer_ids: Collection[str]) -> None:
    _require_untriggered(encounter)
    encounter.exposed = [explorer.id for explorer in game.crew if explorer.id in explorer_ids]


def trigger_encounter(game: Game, encounter: Encounter) -> None:
    _require_untriggered(encounter)
    hazard = encounter.get_hazard()
    team = get_team_ids(game, encounter.find_expedition(game) or encounter.setting)
    _require_team(game, team)
    if team != encounter.team:
        # The team changed after preparation, so recompute the enemy counts, which depend on its size.
        was_whole_team_exposed = encounter.exposed == encounter.team
        encounter.team = team
        encounter.exposed = (
            [] if was_whole_team_exposed else [explorer_id for explorer_id in encounter.exposed if explorer_id in team]
        )
        encounter.exposed = encounter.exposed or choose_victims(game, hazard, team)
        set_encounter_hazard(game, encounter, hazard, encounter.variant)
    for explorer in game.crew:
        if explorer.id in team:
            end_round_conditions(game, explorer)
    game.log_note(f"Danger: {hazard.name}")
    _start_encounter(
        game,
        encounter,
        activate_hazard(game, encounter, hazard, hazard.find_variant(encounter.variant), encounter.exposed),
    )


def _require_untriggered(encounter: Encounter) -> None:
    if encounter.posted:
        raise UserError(t"{encounter.name} has been sprung already. {Operation.UNDO_ACTION} takes it back.")


def _start_encounter(game: Game, encounter: Encounter, effects: list[Effect]) -> Encounter:
    encounter.posted, encounter.agenda = True, effects
    game.queue_post(encounter)
    return encounter


def toggle_enemy_visibility(game: Game, encounter: Encounter, index: int) -> list[Effect]:
    """Show or hide the enemy group at `index`, and return the effects of the team seeing it."""
    enemy_group = encounter.forces[index]
    enemy_group.hidden = not enemy_group.hidden
    log_prefix = "Enemies go out of sight" if enemy_group.hidden else "Enemies appear"
    game.log_note(f"{log_prefix}: {enemy_group.count} × {enemy_group.name}", secret=not encounter.posted)
    return [RequestEnemyFearTest()] if encounter.posted else []


def end_hazard(game: Game, setting: ExpeditionSetting, hazard_id: str) -> list[Effect]:
    """Deactivate the persistent hazard `hazard_id`, and return the effects that revert its penalties."""
    if hazard_id not in setting.in_force:
        return []
    setting.in_force.remove(hazard_id)
    game.log_note(f"The hazard has ended: {tables.get_hazards_by_id()[hazard_id].name}")
    return setting.restores.pop(hazard_id, [])


def claim_reward(game: Game, expedition: Expedition, reward_id: str, option_id: str = "", count: int = 1) -> Encounter:
    """Grant a reward, and return the encounter that applies it. `count` multiplies a per-unit reward.

    Raises UserError if the reward was already granted or is not offered.
    """
    reward = tables.get_rewards_by_id()[reward_id]
    if reward.id in expedition.claimed:
        raise UserError(t"{reward.name} has been granted already. {Operation.UNDO_ACTION} takes it back.")
    if all(reward is not candidate for candidate in expedition.rewards):
        raise UserError(f"{reward.name} is no longer a reward of this expedition.")
    expedition.claimed.append(reward.id)
    effects = next((reward_option for reward_option in reward.ways if reward_option.id == option_id), reward).effects
    if reward.each:
        reason = f"{reward.each}: {count}"
        effects = [
            effect.model_copy(update={"gain": dict(effect)["gain"] * count, "why": reason}) for effect in effects
        ]
    endeavour_update = {"endeavour": expedition.endeavour}
    effects = [
        effect.model_copy(update=endeavour_update)
        if isinstance(effect, ChangeAchievementPoints | GainObjectiveBonus)
        else effect
        for effect in effects
    ]
    game.log_note(f"Reward: {reward.name}")
    encounter = _create_encounter(game, reward.name, expedition)
    if assign_targets(effects, []) != assign_targets(effects, [explorer.id for explorer in game.crew]):
        _require_team(game, encounter.team)
    return _start_encounter(game, encounter, assign_targets(effects, encounter.team))


def list_archeotech_caches(game: Game, expedition: Expedition) -> list[Deposit]:
    """Return the Archeotech Caches on the expedition's world that are not exhausted."""
    world = ExpeditionEnvironment.from_setting(game, expedition.setting).world
    deposits = world.place.list_all_deposits() if world else []
    return [deposit for deposit in deposits if deposit.category == "archeotech" and deposit.abundance]


def loot_cache(game: Game, expedition: Expedition, deposit_id: str) -> Encounter:
    world = ExpeditionEnvironment.from_setting(game, expedition.setting).world
    deposit = next((cache for cache in list_archeotech_caches(game, expedition) if cache.id == deposit_id), None)
    if not (world and deposit):
        raise UserError("Nothing is left of that Archeotech Cache.")
    expedition.lootings += 1
    loot_effect = LootCache(deposit=deposit_refs.make_deposit_ref(world, deposit))
    return _start_encounter(game, _create_encounter(game, "Archeotech Cache", expedition), [loot_effect])
