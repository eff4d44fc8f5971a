"""Checks that no explorer is on the teams of two locations."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.crew import Explorer
from rules.entity import Entity, EntityKey
from rules.teams import TeamHost, TeamScope
from rules.validation.violations import DELETE, Edit, FieldProblem, Repair, Severity, Violation, quote_text


@dataclass(frozen=True, slots=True)
class _Membership:
    key: EntityKey
    label: str
    team_index: int
    scope: TeamScope


class TeamIndex:
    """The open teams of each explorer in the crew."""

    def __init__(self) -> None:
        self._explorers: dict[str, tuple[str, EntityKey | None]] = {}  # name and `team_key`, by explorer id
        self._memberships: dict[str, list[_Membership]] = {}

    def add_entity(self, entity: Entity, label: str) -> None:
        """Index `entity` if it is a crew member, or an open site or expedition."""
        if isinstance(entity, Explorer) and entity.aboard:
            self._explorers[entity.id] = entity.name, entity.team_key
        elif isinstance(entity, TeamHost) and entity.get_index_fields().open:
            for team_index, explorer_id in enumerate(entity.get_team_ids()):
                membership = _Membership(entity.key, label, team_index, entity.get_team_scope())
                self._memberships.setdefault(explorer_id, []).append(membership)

    def check_locations(self) -> Iterator[Violation]:
        """Yield a violation for each extra team. The team joined last is kept; if unknown, a site's."""
        for explorer_id, (name, team_key) in self._explorers.items():
            kept: list[_Membership] = []
            for membership in sorted(
                self._memberships.get(explorer_id, []),
                key=lambda candidate: (candidate.key == team_key, candidate.key),
                reverse=True,
            ):
                if conflict := next(
                    (other for other in kept if not other.scope.is_compatible_with(membership.scope)), None
                ):
                    path = ("team", membership.team_index)
                    edits = [Edit(path, DELETE)]
                    if membership.scope.kind == "expedition":  # otherwise an emptied team means the whole crew
                        edits.append(Edit(("team_chosen",), True))
                    problem = f"is {quote_text(name)}, who is also on the team of {conflict.label}"
                    repair = Repair("Take them off this team.", tuple(edits))
                    yield FieldProblem(path, problem, repair, Severity.REPAIRABLE).to_violation(
                        membership.key, membership.label
                    )
                else:
                    kept.append(membership)
