"""The exception type whose message is shown to users."""

from rules.operations import DEFAULT_OPERATION_NAMES, Message, render_message


class UserError(Exception):
    """A rejected request. The action is rolled back.

    The plain-text message tells the user the cause and how to proceed. It is a t-string if it mentions an
    `Operation`, so show it with `render_message`, and not with `str`.
    """

    def __init__(self, message: Message = "") -> None:
        super().__init__(render_message(message, DEFAULT_OPERATION_NAMES))
        self.message = message
