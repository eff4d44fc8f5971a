"""Entities: the typed, versioned documents of a campaign, each stored in one database row."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict
from pydantic_core import core_schema, from_json

from rules.errors import UserError

MAX_NAME_LENGTH = 60
ENTITY_TYPES: dict[str, type[Entity]] = {}

type EntityKey = tuple[str, str]
"""An entity's kind and id."""


class SavedModel(BaseModel):
    """Base class for persisted pydantic models. Unknown fields are rejected."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class NamedIntEnum(IntEnum):
    """An ordered enum that is serialized by lower-case name, so a later release can insert members."""

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any) -> core_schema.CoreSchema:
        members_by_name = {member.name.lower(): member for member in cls}
        return core_schema.no_info_before_validator_function(
            lambda value: members_by_name.get(value, value) if isinstance(value, str) else value,
            core_schema.enum_schema(cls, list(cls), sub_type="int"),
            serialization=core_schema.plain_serializer_function_ser_schema(lambda member: member.name.lower()),
        )


@dataclass(frozen=True, slots=True)
class IndexFields:
    """The indexed columns of an entity, which can be queried without deserializing its body."""

    name: str = ""
    public: bool = False  # players may see that the entity exists, and its name
    open: bool = False  # active: not yet finished or closed
    waiting: bool = False  # awaiting a user's input, so the campaign status lists it
    parent: str = ""  # the id of the owning entity
    resident: bool = False  # preloaded for every action; only for entities that nearly all actions read


class Entity(SavedModel):
    """Base class for a saved document. Subclasses set `kind`, which is persisted and must not change."""

    kind: ClassVar[str]
    version: ClassVar[int] = 1

    id: str = ""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "kind" in vars(cls) and ENTITY_TYPES.setdefault(cls.kind, cls) is not cls:
            raise TypeError(f"duplicate entity kind {cls.kind}")

    @property
    def key(self) -> EntityKey:
        """The entity's kind and id."""
        return self.kind, self.id

    def get_index_fields(self) -> IndexFields:
        """Return the values of this entity's indexed columns."""
        return IndexFields()

    def extract_entities(self) -> list[Entity]:
        """Remove the data that an earlier release kept in this entity, and return it as entities of their own.

        Imports call it, as does the database migration of the release that moves the data.
        """
        return []

    @classmethod
    def upgrade(cls, version: int, body: dict[str, Any]) -> dict[str, Any]:
        """Migrate `body` from `version` to the next version.

        Adding a field with a default does not require a new version.
        """
        raise NotImplementedError

    @classmethod
    def deserialize(cls, body: str, version: int) -> Self:
        """Parse the JSON `body` that was saved at `version`, migrating it to the current version.

        Raises UserError if `version` is newer than this release supports.
        """
        if version == cls.version:
            return cls.model_validate_json(body)
        if version > cls.version:
            raise UserError("A newer release of Voidfarer saved this. Ask whoever hosts the bot to upgrade it.")
        document = from_json(body)
        for old_version in range(version, cls.version):
            document = cls.upgrade(old_version, document)
        return cls.model_validate(document)
