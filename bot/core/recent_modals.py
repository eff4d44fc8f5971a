"""The modals that were sent recently. A submission holds only values, so reopening one needs its specification."""

from collections import OrderedDict
from dataclasses import replace
from zlib import crc32

from bot.core.custom_id import CustomId
from bot.ui import ModalSpec, SelectField, TextField
from bot.ui.modals import ModalFields

MAX_RECENT_MODALS = 500


class RecentModals:
    """A bounded, in-memory cache of modals for each user."""

    def __init__(self) -> None:
        self._modals: OrderedDict[tuple[object, ...], ModalSpec] = OrderedDict()

    def record_sent(self, user_id: int, modal: ModalSpec) -> None:
        """Record that `modal` was sent to `user_id`."""
        target = modal.target
        # A custom id needs only the entity's key, and the entity itself can be large.
        key_only_target = replace(target, entity=type(target.entity).model_construct(id=target.entity.id))
        key = user_id, target.control_name, target.entity.id, target.argument
        self._store_modal(key, replace(modal, target=key_only_target))

    def find_sent(self, user_id: int, custom_id: CustomId) -> ModalSpec | None:
        """Return the modal `custom_id` that was last sent to `user_id`, unless it has been evicted."""
        return self._modals.get((user_id, custom_id.control_name, custom_id.entity_id, custom_id.argument))

    def record_rejected(self, user_id: int, custom_id: CustomId, values: ModalFields) -> int | None:
        """Store the modal of `custom_id` prefilled with `values`, and return its token, or None if it is unknown.

        It keeps its first revision and checksums, so it cannot overwrite a change made since it was first opened.
        """
        if (modal := self.find_sent(user_id, custom_id)) is None:
            return None
        token = crc32(repr((custom_id, values)).encode())
        fields = [_prefill_field(field, values.get(field.id, [])) for field in modal.fields]
        target = replace(modal.target, revision=custom_id.revision)
        self._store_modal((user_id, token), ModalSpec(target, modal.title, fields))
        return token

    def find_rejected(self, user_id: int, token: int) -> ModalSpec | None:
        """Return the modal that `record_rejected` stored under `token`, unless it has been evicted."""
        return self._modals.get((user_id, token))

    def _store_modal(self, key: tuple[object, ...], modal: ModalSpec) -> None:
        self._modals[key] = modal
        self._modals.move_to_end(key)
        if len(self._modals) > MAX_RECENT_MODALS:
            self._modals.popitem(last=False)


def _prefill_field(field: TextField | SelectField, values: list[str]) -> TextField | SelectField:
    if isinstance(field, TextField):
        return replace(field, value="".join(values))
    return replace(field, options=[replace(option, selected=option.value in values) for option in field.options])
