"""The lasting effects of Warp Touched, Atmospheric Rot and the Bio-electric Field (chapter II)."""

from rules import teams
from rules.expeditions.checks import TargetedHazardEffect
from rules.expeditions.models import Expedition, require_encounter
from rules.flows import Effect, Flow
from rules.game import Game
from rules.references import WeakItemId
from rules.treasure import repairs
from rules.treasure.inventory import log_item_note
from rules.treasure.models import TreasureItem
from rules.treasure.stats import WEAPON_ITEM_TYPES
from rules.worlds.psychic_modifiers import WarpTouchedBonus, get_warp_touched_bonus

ROT_HAZARD_ID, ROT_RUIN_DAYS, ROT_REPAIR_DIFFICULTY = "atmospheric-rot", 30, -30
LONG_RANGE_VOX_ID = "vox-caster"
# The book names no devices, so this list of base item ids is ours.
ELECTRONIC_DEVICE_IDS = frozenset({
    "advanced-medikit", "almanac-astrae-divinitus", "auspex", "calculance-array", "combi-tool", "data-loom",
    "data-slate", "diagnostor", "grapplehawk", "grav-chute", "gravity-panels", "magnoculars", "micro-bead",
    "multicompass", "photo-visor", "pict-recorder", "planetary-codex", "preysense-goggles", "renumeration-engine",
    "screamer", "servo-skull", "stummer", LONG_RANGE_VOX_ID,
})  # fmt: skip


@get_warp_touched_bonus.register
def _get_expedition_warp_bonus(expedition: Expedition) -> WarpTouchedBonus:
    return WarpTouchedBonus(2, 20) if "warp-touched" in expedition.setting.in_force else WarpTouchedBonus()


def _list_breakable_items(game: Game, explorer_id: str) -> list[TreasureItem]:
    items = game.entities.find_all(TreasureItem, parent=explorer_id)
    return [item for item in items if not item.broken and "unbreakable" not in item.get_profile().tags]


def advance_atmospheric_rot(game: Game, days: int) -> list[Effect]:
    """Calendar handler that counts each explorer's days in the rot, and breaks their equipment at each full month."""
    for expedition in game.entities.find_all(Expedition, open=True) if game.crew else ():
        if ROT_HAZARD_ID not in expedition.setting.in_force:
            continue
        for explorer in game.crew:
            if expedition.key not in (host.key for host in teams.list_explorer_hosts(game, explorer.id)):
                continue
            month_count, expedition.rot_days[explorer.id] = divmod(
                expedition.rot_days.get(explorer.id, 0) + days, ROT_RUIN_DAYS
            )
            for item in _list_breakable_items(game, explorer.id) if month_count else ():
                if item.design.type in WEAPON_ITEM_TYPES or item.design.base in ELECTRONIC_DEVICE_IDS:
                    item.mark_broken(ROT_REPAIR_DIFFICULTY)
                    log_item_note(game, item, f"{item.name} is broken by a month of Atmospheric Rot")
    return []


class DisableDevices(TargetedHazardEffect):
    """Effect that breaks the targets' electronic devices, or only their vox-casters, until the hazard ends."""

    do: str = "expedition.disable_devices"

    vox_only: bool = False

    def apply(self, game: Game, flow: Flow) -> None:
        encounter = require_encounter(flow)
        base_ids = {LONG_RANGE_VOX_ID} if self.vox_only else ELECTRONIC_DEVICE_IDS
        devices = [
            item
            for explorer in self.list_targets(game, flow)
            for item in _list_breakable_items(game, explorer.id)
            if item.design.base in base_ids
        ]
        for device in devices:
            device.mark_broken(0)
            log_item_note(game, device, f"{device.name} stops working")
        if devices:
            restore_effects = encounter.get_setting(game).restores.setdefault(encounter.latest, [])
            restore_effects.append(RestoreDevices(items=[device.id for device in devices]))


class RestoreDevices(Effect):
    do: str = "expedition.restore_devices"

    items: list[WeakItemId]

    def apply(self, game: Game, flow: Flow) -> None:
        for item_id in self.items:
            device = game.entities.get(TreasureItem, item_id)
            # A nonzero difficulty means that something else has broken it since.
            if device and device.broken and not device.repair_difficulty:
                repairs.mark_repaired(game, device)
