"""The base classes of every feature's cog."""

from typing import Any, ClassVar, Protocol

from discord import app_commands
from discord.ext import commands

from bot.core.registry import Registry


class _RegistryOwner(Protocol):
    registry: Registry

    @property
    def tree(self) -> app_commands.CommandTree[Any]: ...


class FeatureCog(commands.Cog):
    """A feature's slash commands. While it is loaded, the declarations in its package are in the bot's registry."""

    def __init__(self, bot: _RegistryOwner) -> None:
        self._registry = bot.registry
        self._package_name = type(self).__module__.rpartition(".")[0]

    async def cog_load(self) -> None:
        """Register the declarations in the cog's package."""
        self._registry.add_package(self._package_name)

    async def cog_unload(self) -> None:
        """Unregister the declarations in the cog's package."""
        self._registry.remove_package(self._package_name)


class FeatureGroupCog(FeatureCog, commands.GroupCog):
    """A feature whose slash commands are the subcommands of the group that its `name` gives."""


class SubcommandCog(FeatureCog):
    """Slash commands that join the group `parent_group_name`, which another cog must have added before."""

    parent_group_name: ClassVar[str]

    def __init__(self, bot: _RegistryOwner) -> None:
        super().__init__(bot)
        group = bot.tree.get_command(self.parent_group_name)
        assert isinstance(group, app_commands.Group), f"the group {self.parent_group_name} is not loaded"
        self._parent_group = group
        # discord.py would add whatever remains in this list to the top level.
        self._subcommands, self.__cog_app_commands__ = self.__cog_app_commands__, []

    async def cog_load(self) -> None:
        """Also add the commands to the group."""
        await super().cog_load()
        for command in self._subcommands:
            self._parent_group.add_command(command)

    async def cog_unload(self) -> None:
        """Also remove the commands from the group."""
        await super().cog_unload()
        for command in self._subcommands:
            self._parent_group.remove_command(command.name)
