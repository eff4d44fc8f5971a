"""Schema, parsing and validation of a workspace file."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, FailFast, Field, TypeAdapter, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from rules.errors import UserError
from rules.text import sanitize_line
from rules.worlds.rtw.vocabulary import UnknownValueError

MAX_WORKSPACE_BYTES = 16 * 2**20
MAX_ROOT_NODES = 300
# Limits on objects, lists, values and HTML tags: about 4 times the counts in a real file of `MAX_WORKSPACE_BYTES`.
_MAX_DELIMITER_COUNTS = {b"{": 100_000, b"[": 100_000, b",": 1_000_000, b"<": 1_000_000}
_MAX_NESTING_DEPTH = 40  # keys and indexes from a root to a value
_TOOL_NAME = "Rogue Trader Generator Tools"
_NOT_A_WORKSPACE_MESSAGE = (
    f"That is not a workspace. Attach the .rtw file that {_TOOL_NAME} saves, not one of its exports."
)
_TOO_DEEP_MESSAGE = "That file is nested more deeply than any workspace."

type _BoundedInt = Annotated[int, Field(ge=-(10**9), le=10**9)]
type _FailFastTuple[T] = Annotated[tuple[T, ...], FailFast()]


@cache
def _get_count_adapter() -> TypeAdapter[int | bool]:
    return TypeAdapter(_BoundedInt | bool)


class _RtwModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="allow", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_null_fields(cls, fields: Any) -> Any:
        return (
            {key: value for key, value in fields.items() if value is not None} if isinstance(fields, dict) else fields
        )

    def get_count(self, name: str) -> int:
        """Return the undeclared counter or flag with the JSON key `name` as an integer, or 0 if it is absent.

        Raises UnknownValueError if the value is not a number.
        """
        try:
            return int(_get_count_adapter().validate_python((self.model_extra or {}).get(name) or 0))
        except ValidationError:
            raise UnknownValueError(f"its {name} is not a number") from None


class RtwResource(_RtwModel):
    type: str = ""
    abundance: _BoundedInt


class RtwHulk(_RtwModel):
    race: str = ""
    ship_name: str = ""
    integrity: str = ""


class RtwLabel(_RtwModel):
    content: str = ""


class RtwComponent(_RtwModel):
    component_name: str = ""
    power_cost: _BoundedInt = 0
    space_cost: _BoundedInt = 0
    slot: str = ""


class RtwShip(_RtwModel):
    race: str = "Human"
    ship_class: str = ""
    ship_name: str = ""
    ork_upgrades: _FailFastTuple[str] = Field((), alias="OrkUpgrades")
    essential_components: _FailFastTuple[RtwComponent] = Field((), alias="EssentialComponents")
    supplemental_components: _FailFastTuple[RtwComponent] = Field((), alias="SupplementalComponents")
    weapon_components: _FailFastTuple[RtwComponent] = Field((), alias="WeaponComponents")


class RtwTerritory(_RtwModel):
    base_terrain: str = ""
    exotic_prefix: str = ""
    notable_species_xenos: _FailFastTuple[RtwNode] = ()
    unique_compound_organics: _FailFastTuple[RtwResource] = ()


class RtwLandmass(_RtwModel):
    territories: _FailFastTuple[RtwTerritory] = ()


class RtwEnvironment(_RtwModel):
    territories: _FailFastTuple[RtwTerritory] = ()
    landmasses: _FailFastTuple[RtwLandmass] = ()


class RtwNode(_RtwModel):
    """A node of the workspace tree. Each `type` uses a subset of the fields."""

    type: str
    id: int | str = ""
    node_name: str = ""
    description: str = ""
    custom_description: str = ""
    children: _FailFastTuple[RtwNode] = ()

    star: str = ""
    star_color: str = ""
    system_features: _FailFastTuple[str] = ()
    system_creation_rules: _RtwModel | None = None
    zone: str = ""
    zone_size: str = "Normal"
    contains_wayfarer_station: bool = False
    pirate_species: str = "Human"

    body: str = ""
    gravity: str = ""
    atmospheric_presence: str = ""
    atmospheric_composition: str = ""
    climate: str = ""
    habitability: str = ""
    titan: bool = False
    warp_storm: bool = False
    num_continents: _BoundedInt = 0
    num_islands: _BoundedInt = 0
    environment: RtwEnvironment | None = None
    inhabitants: str = ""
    inhabitant_development: str = ""
    is_inhabitant_home_world: bool = False
    maiden_world: bool = False

    mineral_resources: _FailFastTuple[RtwResource] = ()
    organic_compounds: _FailFastTuple[RtwResource] = ()
    archeotech_caches: _FailFastTuple[RtwResource] = ()
    xenos_ruins: _FailFastTuple[RtwResource] = ()
    resource_industrial_metal: _BoundedInt = 0
    resource_ornamental: _BoundedInt = 0
    resource_radioactive: _BoundedInt = 0
    resource_exotic_material: _BoundedInt = 0
    archeotech_total: _BoundedInt = Field(0, alias="_resourceArcheotechTotal")
    xenos_total: _BoundedInt = Field(0, alias="_resourceXenosTotal")

    ring_type: str = ""
    count: _BoundedInt = 1
    num_solar_flares_in_this_zone: _BoundedInt = 1
    num_radiation_bursts_in_this_zone: _BoundedInt = 1
    station_origin: str = ""
    hull_integrity: _BoundedInt = 0
    fleet_composition: str = ""
    hulks: _FailFastTuple[RtwHulk] = ()

    ship: RtwShip | None = None

    origin: str = ""
    treasure_type: str = ""
    treasure_name: RtwLabel | None = None
    craftsmanship: str = ""
    miracles_of_the_dark_age: _FailFastTuple[RtwLabel] = ()
    xenos_construction: RtwLabel | None = None
    mark_of_the_curse: RtwLabel | None = None
    quirk1: RtwLabel | None = None
    quirk2: RtwLabel | None = None

    stats: Mapping[str, _BoundedInt | None] | None = None
    wounds: _BoundedInt = 0
    movement: str = ""
    armour: str = "None"
    skills: _FailFastTuple[str] = ()
    talents: _FailFastTuple[str] = ()
    traits: _FailFastTuple[str] = ()
    weapons: _FailFastTuple[str] = ()


def parse_root_nodes(content: bytes, filename: str = "") -> list[RtwNode]:
    """Return the root nodes of the workspace file `content`. Raises UserError if it is invalid or too large."""
    document = _decode_json(content, filename)
    roots = document.get("rootNodes") if isinstance(document, dict) else None
    if not isinstance(roots, list):
        raise UserError(_NOT_A_WORKSPACE_MESSAGE)
    if (version := sanitize_line(str(document.get("version") or 2)[:20])).partition(".")[0] != "2":
        raise UserError(
            f"That workspace is from version {version} of {_TOOL_NAME}. Only those of version 2 can be read."
        )
    if len(roots) > MAX_ROOT_NODES:
        raise UserError(
            f"That workspace has {len(roots):,} entries. The most is {MAX_ROOT_NODES}, so save it in parts."
        )
    return [_validate_root_node(root) for root in roots]


def _decode_json(content: bytes, filename: str) -> Any:
    # XML is rejected without being parsed, so no XML entity is ever expanded.
    if filename.casefold().endswith(".rtg"):
        raise UserError(f"An .rtg file is from version 1 of {_TOOL_NAME}, and is not supported. Only .rtw files are.")
    if len(content) > MAX_WORKSPACE_BYTES:
        raise UserError(f"That file is too large. The most is {MAX_WORKSPACE_BYTES // 2**20} MiB.")
    if any(content.count(delimiter) > max_count for delimiter, max_count in _MAX_DELIMITER_COUNTS.items()):
        raise UserError("That file holds too much to import at once. Save the workspace in parts.")
    try:
        return json.loads(content)
    except RecursionError:
        raise UserError(_TOO_DEEP_MESSAGE) from None
    except json.JSONDecodeError as error:
        first_character = error.doc.lstrip()[:1]
        if first_character == "{":
            position = f"line {error.lineno:,}, column {error.colno:,}"
            raise UserError(
                f"That file is damaged or cut short at {position}. Save it again from {_TOOL_NAME}."
            ) from None
        xml_hint = " It looks like XML, as version 1's .rtg files are, and those are not supported." * (
            first_character == "<"
        )
        raise UserError(_NOT_A_WORKSPACE_MESSAGE + xml_hint if first_character else "That file is empty.") from None
    except UnicodeDecodeError:
        raise UserError(f"That file is not UTF-8 text. Attach the .rtw file just as {_TOOL_NAME} saved it.") from None
    except ValueError:
        raise UserError(_NOT_A_WORKSPACE_MESSAGE) from None


def _validate_root_node(root: Any) -> RtwNode:
    try:
        return RtwNode.model_validate(root)
    except ValidationError as validation_error:
        error = validation_error.errors(include_input=False)[0]
    if len(error["loc"]) > _MAX_NESTING_DEPTH:
        raise UserError(_TOO_DEEP_MESSAGE)
    node_label, field, current_value = "an entry", "", root
    for key in error["loc"]:
        if isinstance(current_value, dict):
            name = current_value.get("nodeName")
            node_label = f"“{sanitize_line(name[:60])}”" if isinstance(name, str) else node_label
            field, current_value = sanitize_line(str(key)[:40]), current_value.get(key)
        elif isinstance(current_value, list) and isinstance(key, int):
            current_value = current_value[key]
    raise UserError(f"That workspace is damaged: {node_label} has no readable {field or 'form'}. Nothing was imported.")
