"""The response to a modal that was not saved, which keeps what the user typed."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.custom_id import CustomId
from bot.core.executor import get_executor
from bot.ui import PRIMARY, Accent, PrivateScreen, ScreenPart, format_subtext
from bot.ui.modals import ModalFields
from rules.crew import Role
from rules.errors import UserError
from rules.models import Campaign


def build_rejection_screen(ctx: Context, message: str, custom_id: CustomId, values: ModalFields) -> PrivateScreen:
    """Return the error `message` with a button that reopens the modal `custom_id`, and the submitted `values`.

    The values are shown too, because the button does not survive a restart.
    """
    recent_modals = get_executor(ctx.interaction).recent_modals
    token = recent_modals.record_rejected(ctx.game.user_id, custom_id, values)
    button = (
        None if token is None else reopen_modal.build_button(ctx.game.campaign, "Edit and resend", token, style=PRIMARY)
    )
    return PrivateScreen(
        message, format_typed_text(ctx, custom_id, values), button, accent=Accent.BAD, force_new_message=True
    )


def format_typed_text(ctx: Context, custom_id: CustomId, values: ModalFields) -> ScreenPart:
    """Return the non-blank text fields of `values` for the user to copy, labelled if the modal `custom_id` is known."""
    modal = get_executor(ctx.interaction).recent_modals.find_sent(ctx.game.user_id, custom_id)
    prefixes = {field.id: f"{field.label}: " for field in modal.fields} if modal else {}
    lines = [
        prefixes.get(field_id, "") + text for field_id in values.text_field_ids if (text := values.get_text(field_id))
    ]
    return [format_subtext("You typed:"), lines] if lines else None


@control_handler("modal.reopen", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def reopen_modal(ctx: Context, campaign: Campaign, token: int) -> Response:
    """Open the rejected modal `token` again, prefilled with the submitted values."""
    if modal := get_executor(ctx.interaction).recent_modals.find_rejected(ctx.game.user_id, token):
        return modal
    raise UserError("That form has expired. Open it again, and copy what you typed from the message above.")
