from rules.crew import Explorer
from rules.snapshot import Snapshot
from rules.unit_of_work import UnitOfWork
from rules.worlds.repository import WorldPartSummary


def test_nothing_is_loaded_under_a_generated_id():
    entities = UnitOfWork(Snapshot(), 0, lambda: None)  # a snapshot without a loader raises on any load
    parent_id = entities.generate_id()
    assert entities.get(Explorer, parent_id) is None
    assert entities.find_all(WorldPartSummary, parent=parent_id) == []
    summary = entities.add(WorldPartSummary(id=f"{parent_id}.a", name="Hesper", revealed=True))
    assert entities.find_all(WorldPartSummary, parent=parent_id) == [summary]
