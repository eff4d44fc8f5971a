"""The `/crew` commands."""

import discord
from discord.app_commands import Range

from bot.client import Voidfarer
from bot.core.cog import FeatureGroupCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.db.redaction import list_stored_campaign_ids
from bot.ui import PrivateScreen, PublicScreen, format_events, format_subtext
from cogs.crew.autocomplete import (
    EXPLORER_AUTOCOMPLETE,
    resolve_controlled_explorer,
    resolve_explorer_or_own,
    resolve_skill,
    suggest_insight_skills,
    suggest_skills,
)
from cogs.crew.erasure import describe_backups, erase_user_from_campaign
from cogs.crew.membership import (
    add_npc_to_crew,
    add_user_to_crew,
    give_npc_to_user,
    return_to_crew,
    suggest_joining_explorers,
)
from cogs.crew.roster_views import build_seating_screen
from cogs.crew.sheet_edits import MAX_NOTE_LENGTH, add_note, set_sheet_fields, set_skill
from cogs.crew.views import build_sheet_screen
from rules.campaign import roles
from rules.campaign.bans import is_banned
from rules.campaign.resolution import consume_insight_card
from rules.crew import MAX_CREW_SIZE, MAX_TARGET_NUMBER, Role
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.skills import normalize_skill_name
from rules.text import validate_name

HarmTotalOption = Range[int, 0, 999]


class CrewCog(FeatureGroupCog, name="crew", group_description="The explorers, their sheets and their seats"):
    """The `/crew` commands."""

    def __init__(self, bot: Voidfarer) -> None:
        super().__init__(bot)
        self._bot = bot

    @slash_command("forget-me", Role.ANYONE, creates_campaign=False)
    def erase_own_data(self, ctx: Context) -> Response:
        """Erase your Discord id and your sheets from this server's campaigns, at once and for good."""
        has_ban = False
        for campaign_id in ctx.await_result(list_stored_campaign_ids(ctx.repository, ctx.channel_scope.guild_id)):
            game = erase_user_from_campaign(ctx, campaign_id)
            has_ban |= is_banned(game.campaign, ctx.game.user_id)
        ctx.write_batch.erases_data = True
        ban_text = (
            "A GM removed you from a crew, so that campaign keeps a hash of your id. Only a GM can add you again."
        )
        return PrivateScreen(
            "This server's campaigns no longer hold your Discord id or your characters' sheets.",
            ban_text if has_ban else None,
            format_subtext(describe_backups(self._bot.backup_days)),
            format_subtext("Messages already posted stay on Discord, and so do files that a GM has exported."),
        )

    @slash_command("join", Role.ANYONE, autocomplete={"explorer": suggest_joining_explorers})
    def join_crew(
        self,
        ctx: Context,
        name: Range[str, 1, MAX_NAME_LENGTH] | None = None,
        user: discord.User | None = None,
        npc: bool = False,
        explorer: str | None = None,
    ) -> Response:
        """Come aboard as an explorer. There is no sheet to fill in first.

        Args:
            name: Your character's name
            user: For a GM: bring this person aboard
            npc: For a GM: add an NPC officer with this name
            explorer: Bring back this character, who has left. With user, a GM gives them this NPC officer
        """
        game = ctx.game
        if explorer and user and not (npc or name):
            officer = give_npc_to_user(ctx, explorer, user)
            return PublicScreen(t"**{officer.name}** is now played by {user.display_name}.")
        if npc or explorer:
            if user or (explorer and (npc or name)):
                raise UserError("Give npc with a name, or explorer alone or with user.")
            member = return_to_crew(ctx, explorer) if explorer else add_npc_to_crew(ctx, name)
            ctx.is_setup = npc
            return PublicScreen(t"**{member.name}** comes aboard{' as an NPC officer' * member.is_npc}.")
        if user and user.id != game.user_id:
            game.require_role(Role.GM)
            ctx.is_setup = True
        member = add_user_to_crew(ctx, user or ctx.interaction.user)
        if not game.events:
            raise UserError(
                f"{member.name} is aboard already. "
                "Use /crew set to change the sheet, or /crew switch to add a character."
            )
        member.name = validate_name(name) if name else member.name
        return PublicScreen(
            t"**{member.name}** comes aboard.",
            format_subtext(
                f"Fate Points: {member.fate_max}. Use /crew set to change that or to enter skills. "
                "The bot asks for a missing skill the first time it is tested."
            ),
        )

    @slash_command("leave", Role.EXPLORER, autocomplete=EXPLORER_AUTOCOMPLETE)
    def leave_crew(self, ctx: Context, explorer: str | None = None) -> Response:
        """Leave the crew. The sheet is kept for a return.

        Args:
            explorer: Which of your characters. One that a GM removes cannot rejoin alone
        """
        roles.remove_crew_member(ctx.game, resolve_controlled_explorer(ctx, explorer))
        return PublicScreen(format_events(ctx.game, ctx.game.events))

    @slash_command("captain", Role.GM, autocomplete=EXPLORER_AUTOCOMPLETE)
    def appoint_captain(
        self, ctx: Context, user: discord.User | None = None, vacant: bool = False, explorer: str | None = None
    ) -> Response:
        """Name the Captain, who decides where the ship goes and what the dynasty buys.

        Args:
            user: Who. They come aboard if they have not yet
            vacant: Have no Captain
            explorer: Instead of user: this character or NPC officer
        """
        game = ctx.game
        if explorer:
            if user or vacant:
                raise UserError("Fill in only one of user, explorer and vacant.")
            roles.set_captain(game, resolve_explorer_or_own(ctx, explorer))
            return PublicScreen(format_events(game, game.events))
        if not (user or vacant):
            return PrivateScreen(f"The Captain is {game.captain.name}." if game.captain else "The ship has no Captain.")
        roles.set_captain(game, add_user_to_crew(ctx, user) if user and not vacant else None)
        return PublicScreen(format_events(game, game.events))

    @slash_command(
        "seating", Role.ANYONE, permission_text="Captain. Anyone can look", autocomplete=EXPLORER_AUTOCOMPLETE
    )
    def show_or_set_seating(
        self, ctx: Context, explorer: str | None = None, seat: Range[int, 1, MAX_CREW_SIZE] | None = None
    ) -> Response:
        """See or change the seating order. Some discovery cards affect the explorers in the next seats.

        Args:
            explorer: For the Captain or a GM: whom to move
            seat: The seat to move them to
        """
        game = ctx.game
        if explorer or seat:
            game.require_role(Role.CAPTAIN)
            if seat is None:
                raise UserError("Fill in the seat option too, with the number of the new seat.")
            roles.move_to_seat(game, resolve_explorer_or_own(ctx, explorer), seat)
        if not game.crew:
            raise UserError("Nobody is aboard yet. Players use /crew join.")
        return build_seating_screen(game, public=bool(seat))

    @slash_command("sheet", Role.ANYONE, autocomplete=EXPLORER_AUTOCOMPLETE)
    def show_sheet(self, ctx: Context, explorer: str | None = None) -> Response:
        """See or edit an explorer's characteristics, skills, talents, harm and gear.

        Args:
            explorer: Whose. Leave it out for your own
        """
        return build_sheet_screen(ctx.game, resolve_explorer_or_own(ctx, explorer))

    @slash_command("set", Role.EXPLORER, autocomplete=EXPLORER_AUTOCOMPLETE | {"skill": suggest_skills})
    def edit_sheet(
        self,
        ctx: Context,
        skill: Range[str, 1, 40] | None = None,
        target: Range[int, 0, MAX_TARGET_NUMBER] | None = None,
        name: Range[str, 1, MAX_NAME_LENGTH] | None = None,
        fate: Range[int, 0, 20] | None = None,
        fate_max: Range[int, 0, 20] | None = None,
        armour: Range[int, 0, 30] | None = None,
        wounds_max: Range[int, 1, 999] | None = None,
        wounds: HarmTotalOption | None = None,
        fatigue: HarmTotalOption | None = None,
        corruption: HarmTotalOption | None = None,
        insanity: HarmTotalOption | None = None,
        note: Range[str, 1, MAX_NOTE_LENGTH] | None = None,
        explorer: str | None = None,
        new: bool = False,
    ) -> Response:
        """Set numbers on your sheet. Each one replaces the old value.

        Args:
            skill: A skill or characteristic, to go with target
            target: Its target number before modifiers. 0 removes the skill
            name: Your character's name
            fate: Fate Points left this session
            fate_max: Fate Points at the start of each session
            armour: Armour Points all over, for armour that is not among your items
            wounds_max: Wounds when unhurt
            wounds: Wounds taken so far
            fatigue: Levels of Fatigue
            corruption: Corruption Points
            insanity: Insanity Points
            note: A line to add to the sheet
            explorer: For a GM: whose sheet
            new: Add the skill as typed, even if another has a similar name
        """
        game, target_explorer = ctx.game, resolve_controlled_explorer(ctx, explorer)
        if (skill is None) != (target is None):
            raise UserError("Give skill and target together, such as skill: Tech-Use, target: 45.")
        if skill and target is not None:
            set_skill(game, target_explorer, resolve_skill(target_explorer, skill, is_new=new), target)
        if name:
            target_explorer.name = validate_name(name)
            game.log_note("Renamed", explorer_id=target_explorer.id)
            ctx.is_setup = True  # the set-up summary lists the name
        values = {
            "fate_max": fate_max,
            "fate": fate,
            "armour": armour,
            "wounds_max": wounds_max,
            "wounds": wounds,
            "fatigue": fatigue,
            "corruption": corruption,
            "insanity": insanity,
        }
        set_sheet_fields(game, target_explorer, values)
        if note:
            add_note(game, target_explorer, note)
        return build_sheet_screen(game, target_explorer)

    @slash_command("insight", Role.EXPLORER, autocomplete=EXPLORER_AUTOCOMPLETE | {"skill": suggest_insight_skills})
    def spend_insight_card(
        self, ctx: Context, skill: Range[str, 1, 40] | None = None, explorer: str | None = None
    ) -> Response:
        """Spend an Insight card to pass a test made at the table.

        Args:
            skill: The skill being tested. Not needed if you hold one card
            explorer: For a GM: whose card
        """
        holder = resolve_controlled_explorer(ctx, explorer)
        if not holder.insights:
            raise UserError(f"{holder.name} holds no Insight cards. They are won at discovery sites.")
        if not skill and len(holder.insights) > 1:
            raise UserError(f"{holder.name} holds {len(holder.insights)} cards. Fill in the skill option.")
        skills = [normalize_skill_name(validate_name(skill))] if skill else holder.insights[0].skills
        consume_insight_card(ctx.game, holder, skills)
        return PublicScreen(format_events(ctx.game, ctx.game.events))
