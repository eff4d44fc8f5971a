"""Configuration, read from the environment or a `.env` file in the working directory."""

import re
import sys
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Self

from platformdirs import user_data_path
from pydantic import Field, IPvAnyAddress, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

DEFAULT_BACKUP_DAYS = 7
MAX_BACKUP_DAYS = 30


class SettingError(Exception):
    """A valid setting cannot be applied. The message is one line that names the variable."""


class Settings(BaseSettings):
    """The values of `DISCORD_TOKEN` and the `VOIDFARER_*` environment variables."""

    model_config = SettingsConfigDict(
        env_prefix="VOIDFARER_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    token: SecretStr | None = Field(None, validation_alias="DISCORD_TOKEN")
    database_url: str = ""
    backup_days: int = Field(DEFAULT_BACKUP_DAYS, ge=0, le=MAX_BACKUP_DAYS)
    backup_directory: Path | None = None
    shard_count: int | None = Field(None, ge=1)
    shard_ids: Annotated[list[int] | None, NoDecode] = None
    monitoring_port: int | None = Field(None, ge=1, le=65535)
    monitoring_host: IPvAnyAddress = IPv4Address("127.0.0.1")

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _parse_shard_ids(cls, text: str | None) -> list[int] | None:
        if text is None:
            return None
        shard_ids: set[int] = set()
        for range_text in text.strip("[] ").split(","):
            if not (bounds := re.fullmatch(r"\s*(\d{1,5})(?:\s*-\s*(\d{1,5}))?\s*", range_text)):
                raise ValueError("write it like 0,1 or 0-3")
            shard_ids.update(range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1))
        return sorted(shard_ids)

    @model_validator(mode="after")
    def _validate_shard_ids(self) -> Self:
        if self.shard_ids is not None and not (self.shard_ids and max(self.shard_ids) < (self.shard_count or 0)):
            raise ValueError("VOIDFARER_SHARD_IDS needs VOIDFARER_SHARD_COUNT, and each id must be below it")
        return self

    def get_token(self) -> str:
        """Return the bot's token, or an empty string if none is set."""
        return self.token.get_secret_value().strip() if self.token else ""

    def get_database_url(self, *, create_directory: bool = True) -> str:
        """Return the database's URL. The default is a SQLite file in the user's data directory."""
        if self.database_url:
            return self.database_url
        return f"sqlite:///{user_data_path('voidfarer', ensure_exists=create_directory)}/voidfarer.db"


def load_settings() -> Settings:
    """Return the settings, or exit with a one-line message if a value is invalid."""
    try:
        return Settings()
    except ValidationError as error:
        first_error = error.errors()[0]
        variable_prefix = "".join(f"VOIDFARER_{str(part).upper()}: " for part in first_error["loc"][:1])
        sys.exit(variable_prefix + first_error["msg"].removeprefix("Value error, "))
    except UnicodeDecodeError:
        sys.exit("The .env file is not UTF-8 text. Save it again as UTF-8.")
