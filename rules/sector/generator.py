"""Sub-sector generation: places new systems on a map sheet and links them to their neighbours."""

from collections import Counter
from collections.abc import Collection
from itertools import combinations
from math import dist

from rules.dice import Dice
from rules.errors import UserError
from rules.game import Game
from rules.sector.layout import (
    GRID_CELLS,
    SHEET_CAPACITY,
    MapSheet,
    compute_sheet_layout,
    get_cell_distance,
    get_cell_position,
    get_preferred_cell,
    get_sheet_id,
)
from rules.sector.map_editor import DAYS_PER_COLUMN, connect_waypoints, get_days_between
from rules.sector.waypoints import (
    DEFAULT_SHEET_ID,
    MAX_LINKS,
    GridCell,
    WarpLink,
    Waypoint,
    get_or_create_waypoint,
    get_visible_system_names,
)
from rules.worlds import generator, names
from rules.worlds.models import StarSystem
from rules.worlds.repository import save_world_entity

MIN_GENERATED_SYSTEMS, MAX_GENERATED_SYSTEMS = 3, 60
MIN_LINKS_PER_SYSTEM = 2
_WEIGHTED_LINK_QUALITIES = ("maw", *["ordinary"] * 7, *["well_mapped"] * 2)  # house rule
_MIN_STAR_CLEARANCE = 0.3  # in columns, between a link and a star that it passes
_SHORTCUT_PENALTY = 4  # distance multiplier for a new link between two systems that already have links

type SystemPair = tuple[str, str]


def generate_subsector(game: Game, count: int, *, revealed: bool = False, apart: bool = False) -> list[StarSystem]:
    """Generate, place and link `count` systems, and return them.

    They are added to the ship's sheet, or to a new sheet if they do not fit or `apart` is true. Raises UserError if
    `count` is out of range.
    """
    if not MIN_GENERATED_SYSTEMS <= count <= MAX_GENERATED_SYSTEMS:
        raise UserError(
            f"A sub-sector is generated with {MIN_GENERATED_SYSTEMS} to {MAX_GENERATED_SYSTEMS} systems at a time."
        )
    anchor_systems = get_visible_system_names(game, [game.surroundings.system], gm=True) or game.entities.get_names(
        StarSystem, limit=1
    )
    default_sheet = compute_sheet_layout(game, DEFAULT_SHEET_ID, gm=True)
    current_sheet = (
        compute_sheet_layout(game, get_sheet_id(game, next(iter(anchor_systems))), *anchor_systems, gm=True)
        if anchor_systems
        else default_sheet
    )
    used_names = {*game.entities.get_names(StarSystem).values()}
    revealed_names = get_visible_system_names(game, current_sheet.cells, gm=False)
    for sheet in (default_sheet, current_sheet):
        for sheet_waypoint in sheet.waypoints.values():
            if not sheet_waypoint.sheet:
                get_or_create_waypoint(game, sheet_waypoint.id).set_position(
                    DEFAULT_SHEET_ID, get_preferred_cell(sheet_waypoint)
                )
    apart = bool(current_sheet.cells) and (apart or len(current_sheet.cells) + count > SHEET_CAPACITY)
    sheet_id, cells = (game.entities.generate_id(), {}) if apart else (current_sheet.id, dict(current_sheet.cells))
    # Placement is uniform, so the positions of revealed systems do not leak how many are hidden.
    free_cells = game.dice.pick_distinct([cell for cell in GRID_CELLS if cell not in cells.values()], count)
    new_systems = [_create_system(game, used_names, revealed=revealed) for _ in free_cells]
    for system, cell in zip(new_systems, free_cells, strict=True):
        game.entities.add(Waypoint(id=system.id, sheet=sheet_id, cell=cell))
        cells[system.id] = cell
    linked_pairs = {
        (system_id, other)
        for system_id in cells
        for other in get_or_create_waypoint(game, system_id).links
        if other in cells
    }
    saturated_ids = {
        system_id for system_id in cells if len(get_or_create_waypoint(game, system_id).links) > MAX_LINKS // 2
    }
    for a, b in _choose_link_pairs(game.dice, cells, linked_pairs, saturated_ids):
        # A new link between two revealed systems would leak the hidden sub-sector, so it is secret.
        _add_random_link(
            game,
            a,
            b,
            get_days_between(cells[a], cells[b]),
            secret=not revealed and a in revealed_names and b in revealed_names,
        )
    if apart:
        _link_sheets(game, current_sheet, cells)
    game.log_note(f"Charted: a sub-sector of {count} systems", secret=not revealed)
    return new_systems


def _create_system(game: Game, used_names: set[str], *, revealed: bool) -> StarSystem:
    while (name := names.roll_proper_name(game.dice)) in used_names:
        pass
    used_names.add(name)
    seed = game.dice.generate_seed()
    system = generator.generate_system(Dice(seed), name, game.campaign.enabled_books)
    system.seed, system.revealed = seed, revealed
    return save_world_entity(game, system)


def _add_random_link(game: Game, a: str, b: str, days: int, *, secret: bool = False) -> None:
    link = WarpLink(
        days=days + game.dice.roll_die(5) - 3, quality=game.dice.pick_one(_WEIGHTED_LINK_QUALITIES), secret=secret
    )
    connect_waypoints(get_or_create_waypoint(game, a), get_or_create_waypoint(game, b), link)


def _link_sheets(game: Game, old_sheet: MapSheet, cells: dict[str, GridCell]) -> None:
    """Add two long links from the bottom of `old_sheet` to the top of the new sheet's `cells`."""
    linkable_ids = [
        system_id for system_id in old_sheet.cells if len(get_or_create_waypoint(game, system_id).links) < MAX_LINKS
    ]
    bottom_ids = sorted(linkable_ids, key=lambda system_id: -old_sheet.cells[system_id][1])[:MIN_LINKS_PER_SYSTEM]
    for bottom_id, top_id in zip(bottom_ids, sorted(cells, key=lambda system_id: cells[system_id][1]), strict=False):
        _add_random_link(game, bottom_id, top_id, 4 * DAYS_PER_COLUMN)


def _choose_link_pairs(
    dice: Dice, cells: dict[str, GridCell], linked_pairs: set[SystemPair], saturated_ids: Collection[str]
) -> list[SystemPair]:
    """Return the pairs of systems to link, preferring short links.

    Builds a spanning tree, gives each system at least two links, then adds a few cycles. Links cross only where
    unavoidable.
    """
    pairs = [
        pair
        for pair in combinations(cells, 2)
        if pair not in linked_pairs and not any(system_id in saturated_ids for system_id in pair)
    ]
    linked_ids = {a for a, _ in linked_pairs}
    shortcuts = {pair for pair in pairs if linked_ids.issuperset(pair)}
    pairs.sort(
        key=lambda pair: (
            get_cell_distance(cells[pair[0]], cells[pair[1]]) * (_SHORTCUT_PENALTY if pair in shortcuts else 1)
        )
    )
    existing_pairs, new_pairs = [pair for pair in linked_pairs if pair[0] < pair[1]], list[SystemPair]()
    degree, components = Counter(a for a, _ in linked_pairs), {system_id: {system_id} for system_id in cells}

    def merge_components(a: str, b: str) -> None:
        merged = components[a] | components[b]
        components.update(dict.fromkeys(merged, merged))

    def add_pair(pair: SystemPair) -> None:
        merge_components(*pair)
        degree.update(pair)
        existing_pairs.append(pair)
        new_pairs.append(pair)

    def has_link_capacity(a: str, b: str) -> bool:
        return max(degree[a], degree[b]) < MAX_LINKS // 2

    for pair in linked_pairs:
        merge_components(*pair)
    for a, b in pairs:
        if b not in components[a] and has_link_capacity(a, b):
            add_pair((a, b))
    for avoid_crossings in (True, False):
        for a, b in pairs:
            needs_link = (
                min(degree[a], degree[b]) < MIN_LINKS_PER_SYSTEM and has_link_capacity(a, b) and (a, b) not in new_pairs
            )
            if needs_link and not (avoid_crossings and _is_obstructed((a, b), cells, existing_pairs)):
                add_pair((a, b))
    for a, b in pairs[: 2 * len(cells)]:
        is_candidate = max(degree[a], degree[b]) < 4 and (a, b) not in new_pairs and (a, b) not in shortcuts
        if is_candidate and dice.roll_one_in(3) and not _is_obstructed((a, b), cells, existing_pairs):
            add_pair((a, b))
    return new_pairs


def _is_obstructed(pair: SystemPair, cells: dict[str, GridCell], existing_pairs: list[SystemPair]) -> bool:
    a, b = (get_cell_position(cells[system_id]) for system_id in pair)
    length = dist(a, b)
    for system_id, cell in cells.items():
        star = get_cell_position(cell)
        is_between = system_id not in pair and max(dist(a, star), dist(b, star)) < length
        if is_between and abs(_compute_cross_product(a, b, star)) < _MIN_STAR_CLEARANCE * length:
            return True
    other_segments = (
        (get_cell_position(cells[c]), get_cell_position(cells[d]))
        for c, d in existing_pairs
        if c not in pair and d not in pair
    )
    return any(
        _compute_cross_product(a, b, c) * _compute_cross_product(a, b, d) < 0
        and _compute_cross_product(c, d, a) * _compute_cross_product(c, d, b) < 0
        for c, d in other_segments
    )


def _compute_cross_product(a: tuple[float, float], b: tuple[float, float], c: tuple[float, float]) -> float:
    """Return the signed distance of `c` from the line `a`-`b`, multiplied by that line's length."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
