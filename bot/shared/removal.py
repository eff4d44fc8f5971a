"""The prompt that lists what a removal would affect, before the GM confirms it."""

from typing import Final, Literal

from bot.core.context import Context
from bot.ui import Accent, PrivateScreen, ScreenPart, format_subtext
from rules.campaign.data_loss import release_references

type Confirmation = Literal["yes"] | None
"""The argument of a control that removes an entity. Only the prompt's button has `CONFIRMED`."""

CONFIRMED: Final = "yes"
CONFIRM_LABEL = "Go ahead"
MAX_LOSS_LINES = 15


def build_loss_prompt(ctx: Context, question: str, losses: list[str], *buttons: ScreenPart) -> PrivateScreen:
    """Discard the action's changes, and return a screen that lists `losses` above `buttons`."""
    ctx.discard_changes()
    return PrivateScreen(
        t"### {question}",
        "Nothing has changed yet. If you go ahead:",
        [t"- {loss}" for loss in losses[:MAX_LOSS_LINES]],
        t"- and {len(losses) - MAX_LOSS_LINES} more" if len(losses) > MAX_LOSS_LINES else None,
        buttons,
        accent=Accent.BAD,
    )


def build_removal_prompt(
    ctx: Context, question: str, confirmation: Confirmation, confirm_button: ScreenPart
) -> PrivateScreen | None:
    """Call this after removing an entity. If it had dependants, discard the removal and return a prompt.

    Returns None if the removal stands, because it has no dependants or has a `confirmation`. Each loss is then logged.
    """
    losses = release_references(ctx.game)
    if losses and not confirmation:
        hint = format_subtext("To change nothing, dismiss this message.")
        return build_loss_prompt(ctx, question, losses, confirm_button, hint)
    for loss in losses[:MAX_LOSS_LINES]:
        ctx.game.log_note(loss, secret=True)
    return None
