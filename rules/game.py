"""The state that rules receive for one action: the campaign's entities, the acting user, the dice and the log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy

from rules.crew import Explorer, Role
from rules.dice import Dice, Roll
from rules.entity import Entity, EntityKey
from rules.errors import UserError
from rules.limits import MAX_LOG_EVENTS_PER_ACTION, require_within_limit
from rules.log_events import ChangeEvent, HeadlineEvent, LogEvent, NoteEvent, RollEvent
from rules.models import Calendar, Campaign, Dynasty, Surroundings
from rules.operations import DEFAULT_OPERATION_NAMES, Message, Operation, OperationNames, render_message
from rules.snapshot import Snapshot
from rules.tables import RollTable, RollTableRow
from rules.unit_of_work import UnitOfWork

_ROLE_ERRORS = {
    Role.EXPLORER: t"Only explorers can do that. Come aboard with {Operation.JOIN_CREW}.",
    Role.CAPTAIN: t"Only the Captain or a GM can do that. A GM names the Captain with {Operation.APPOINT_CAPTAIN}.",
    Role.GM: t"Only a GM can do that. {Operation.SHOW_CAMPAIGN_STATUS} shows who they are.",
}


class Game:
    """One action of the user `user_id` on a campaign. The runtime saves all of its changes and events, or none.

    Long loops call `checkpoint`, which lets the runtime serve other servers meanwhile. `operation_names` holds the
    user interface's name for each `Operation`. `timestamp` is the action's Unix time in seconds, or 0 if unknown.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        dice: Dice,
        user_id: int = 0,
        id_seed: int | None = None,
        checkpoint: Callable[[], None] = lambda: None,
        operation_names: OperationNames = DEFAULT_OPERATION_NAMES,
        timestamp: int = 0,
    ) -> None:
        self.entities = UnitOfWork(snapshot, id_seed, checkpoint)
        self.dice, self.user_id, self.checkpoint = dice, user_id, checkpoint
        self.operation_names, self.timestamp = operation_names, timestamp
        self._has_gm_grant = False
        self.effect_count = 0  # applied in this action, in all flows
        self.events: list[LogEvent] = []
        self.default_cause = ""  # the action's title, or the name of the running flow
        self.event_cause = ""  # the title of the public headline in progress, which overrides `default_cause`
        self.recorded_event_count = 0  # of `events`, those that `rules.warp.change_recording` has read
        self.ongoing_harm_explorer_ids: set[str] = set()  # see `rules.campaign.health_review`
        self.queued_posts: list[Entity] = []
        self.ping_user_ids: list[int] = []  # in addition to the users that new decisions wait on
        self.prior_decision_counts: dict[EntityKey, int] = {}  # `decisions_asked` of each flow before it first ran

    @property
    def campaign(self) -> Campaign:
        return self.entities.get_singleton(Campaign)

    @property
    def calendar(self) -> Calendar:
        return self.entities.get_singleton(Calendar)

    @property
    def dynasty(self) -> Dynasty:
        return self.entities.get_singleton(Dynasty)

    @property
    def surroundings(self) -> Surroundings:
        """The flagship's surroundings, read-only. To change them, use `entities.get_singleton(Surroundings)`."""
        return next(iter(self.entities.list_preloaded(Surroundings)), None) or Surroundings()

    @property
    def crew(self) -> list[Explorer]:
        """The explorers aboard, in seating order."""
        seats = {explorer_id: seat for seat, explorer_id in enumerate(self.campaign.seating)}
        return sorted(self.entities.list_preloaded(Explorer), key=lambda explorer: seats.get(explorer.id, len(seats)))

    @property
    def captain(self) -> Explorer | None:
        return next((explorer for explorer in self.crew if explorer.id == self.campaign.captain), None)

    @property
    def current_explorer(self) -> Explorer | None:
        """The acting user's active character, if they have one aboard."""
        return self.find_active_explorer(self.user_id)

    def find_active_explorer(self, user_id: int) -> Explorer | None:
        """Return the character aboard that `user_id` created or switched to last, or None."""
        explorers = (explorer for explorer in self.entities.list_preloaded(Explorer) if explorer.user_id == user_id)
        return max(explorers, key=lambda explorer: (explorer.activation_number, explorer.id), default=None)

    def can_control(self, explorer: Explorer) -> bool:
        """Return whether the acting user is a GM, the owner of `explorer`, or the absent owner's deputy."""
        return self.can_edit_sheet(explorer) or self.is_deputy_for(explorer)

    def can_edit_sheet(self, explorer: Explorer) -> bool:
        """Return whether the acting user is a GM or the owner of `explorer`."""
        return self.is_gm or explorer.user_id == self.user_id

    def require_control(self, explorer: Explorer) -> None:
        """Raise UserError unless `can_control(explorer)`."""
        if not self.is_deputy_for(explorer):
            self.require_ownership(explorer)

    def require_ownership(self, explorer: Explorer) -> None:
        """Raise UserError unless `can_edit_sheet(explorer)`."""
        if not self.can_edit_sheet(explorer):
            raise UserError(f"Only a GM can act for {explorer.name}.")

    @property
    def is_gm(self) -> bool:
        return self._has_gm_grant or self.user_id in self.campaign.gms

    def find_deputy(self, explorer: Explorer) -> Explorer | None:
        """Return the crew member whose player answers for the absent `explorer`, unless they are absent too."""
        deputies = (other for other in self.crew if other.id == explorer.deputy and not other.is_away)
        return next(deputies, None) if explorer.deputy else None

    def is_deputy_for(self, explorer: Explorer) -> bool:
        """Return whether the acting user answers for the absent `explorer`."""
        deputy = self.find_deputy(explorer)
        return deputy is not None and deputy.user_id == self.user_id

    @contextmanager
    def grant_gm_role(self) -> Iterator[None]:
        """Treat the acting user as a GM within the block, for an answer that the rules give. Build no screen in it."""
        had_grant, self._has_gm_grant = self._has_gm_grant, True
        try:
            yield
        finally:
            self._has_gm_grant = had_grant

    def create_savepoint(self) -> Callable[[], None]:
        """Return a function that discards every change, log event and post from now until it is called."""
        restore_entities = self.entities.create_savepoint()
        state = {name: copy(value) for name, value in vars(self).items() if isinstance(value, list | set | dict | int)}

        def roll_back() -> None:
            restore_entities()
            vars(self).update(state)

        return roll_back

    @property
    def role(self) -> Role:
        """The acting user's highest role."""
        if self.is_gm:
            return Role.GM
        if self.current_explorer is None:
            return Role.ANYONE
        captain = self.captain
        return Role.CAPTAIN if captain and captain.user_id == self.user_id else Role.EXPLORER

    def require_role(self, role: Role) -> None:
        """Raise UserError if the acting user's role is lower than `role`."""
        if role is not Role.ANYONE and self.role < role:
            raise UserError(_ROLE_ERRORS[role])

    def render_message(self, message: Message) -> str:
        """Return `message` as text to log or save, with each `Operation` replaced by its name."""
        return render_message(message, self.operation_names)

    def log_events(self, *events: LogEvent) -> None:
        """Append `events` to the action's log. Raises UserError past `MAX_LOG_EVENTS_PER_ACTION`.

        A public headline becomes `event_cause`, and a change without a `cause` gets the current one.
        """
        self.checkpoint()
        for event in events:
            if isinstance(event, HeadlineEvent) and not event.secret:
                self.event_cause = event.title
            elif isinstance(event, ChangeEvent):
                event.cause = event.cause or self.event_cause or self.default_cause
        self.events += events
        require_within_limit(len(self.events), MAX_LOG_EVENTS_PER_ACTION, "log lines")

    @contextmanager
    def scope_cause(self, event_cause: str, default_cause: str = "") -> Iterator[None]:
        """Set `event_cause`, and `default_cause` if it is not empty, and restore both on exit."""
        previous_causes = self.event_cause, self.default_cause
        self.event_cause, self.default_cause = event_cause, default_cause or self.default_cause
        try:
            yield
        finally:
            self.event_cause, self.default_cause = previous_causes

    def log_note(self, text: Message, *, explorer_id: str = "", secret: bool = False) -> None:
        """Log the plain `text`, about the explorer `explorer_id` if one is given."""
        self.log_events(NoteEvent(text=self.render_message(text), who=explorer_id, secret=secret))

    def roll_and_log(self, label: str, amount: int | str, *, secret: bool = False) -> int:
        """Roll the dice formula `amount`, log it under `label` and return the total. A fixed number is not logged."""
        if isinstance(amount, int):
            return amount
        roll = self.dice.roll_formula(amount)
        self.log_events(RollEvent(what=label, roll=roll, secret=secret))
        return roll.total

    def roll_table[R: RollTableRow](
        self, table: RollTable[R], label: str = "", modifier: int = 0, *, explorer_id: str = "", secret: bool = False
    ) -> R:
        """Roll on `table` and return the row. The roll and the row's name are logged under `label` or the title."""
        roll = self.dice.roll_formula(f"1d{table.die}", modifier)
        row = table.get_row(roll.total)
        self.log_events(
            RollEvent(what=label or table.title, roll=roll, result=row.name, who=explorer_id, secret=secret)
        )
        return row

    def log_change(
        self,
        label: str,
        before: int,
        after: int,
        roll: Roll | None = None,
        *,
        explorer_id: str = "",
        reason: str = "",
        secret: bool = False,
    ) -> int:
        """Log that the value `label` went from `before` to `after`, and return `after`.

        Nothing is logged if the value is unchanged and no dice were rolled.
        """
        roll = roll if roll and roll.faces else None
        if before != after or roll:
            self.log_events(
                ChangeEvent(
                    what=label, before=before, after=after, roll=roll, who=explorer_id, why=reason, secret=secret
                )
            )
        return after

    def queue_post(self, entity: Entity) -> None:
        """Have the public screen of `entity` posted after the action is saved."""
        if all(entity is not queued_entity for queued_entity in self.queued_posts):
            self.queued_posts.append(entity)
