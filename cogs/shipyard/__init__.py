"""`/shipyard`: building, showing, refitting and repairing voidships."""

from bot.client import Voidfarer
from cogs.shipyard.commands import ShipyardCog
from cogs.shipyard.import_commands import ShipImportCog


async def setup(bot: Voidfarer) -> None:
    await bot.add_cog(ShipyardCog(bot))
    await bot.add_cog(ShipImportCog(bot))
