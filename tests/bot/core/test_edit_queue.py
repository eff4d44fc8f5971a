"""Updates of one message keep commit order, and redraws coalesce without delaying them."""

import asyncio

import pytest

from bot.core.edit_queue import QueuedEdit


async def redraw_message(edit, label, sent, release):
    async def send_request():
        await release.wait()
        sent.append(label)

    await edit.wait_for_idle()
    await edit.send_redraw(send_request())
    edit.finish()


async def run_pending_tasks():
    for _ in range(10):
        await asyncio.sleep(0)


@pytest.mark.parametrize("queued_before_the_failure", [True, False])
async def test_an_update_that_fails_does_not_let_a_later_one_overtake_an_earlier(queued_before_the_failure):
    queues = {}
    slow, failing = QueuedEdit(queues, 1, is_update=True), QueuedEdit(queues, 1, is_update=True)
    if not queued_before_the_failure:
        failing.finish()
    last = QueuedEdit(queues, 1, is_update=True)
    failing.finish()
    waiting = asyncio.create_task(last.wait_for_updates())
    await run_pending_tasks()
    assert not waiting.done()
    slow.finish()
    await waiting
    last.finish()
    assert queues == {}


async def test_redraws_behind_a_blocked_one_coalesce_and_release_their_tasks():
    queues, sent, release, tasks = {}, [], asyncio.Event(), []
    for number in range(5):
        tasks.append(asyncio.create_task(redraw_message(QueuedEdit(queues, 1, is_update=False), number, sent, release)))
        await run_pending_tasks()
    assert [task.done() for task in tasks] == [False, True, True, True, False]
    release.set()
    await asyncio.gather(*tasks)
    assert (sent, queues) == ([0, 4], {})


async def test_a_redraw_waits_for_an_earlier_update():
    queues, sent, release = {}, [], asyncio.Event()
    release.set()
    update = QueuedEdit(queues, 1, is_update=True)
    task = asyncio.create_task(redraw_message(QueuedEdit(queues, 1, is_update=False), "redraw", sent, release))
    await run_pending_tasks()
    assert sent == []
    update.finish()
    await task
    assert sent == ["redraw"]


@pytest.mark.parametrize(("cancel", "expected"), [(True, ["current"]), (False, ["stale", "current"])])
async def test_an_update_overtakes_a_blocked_redraw_and_is_repeated_after_it(cancel, expected):
    queues, sent, release = {}, [], asyncio.Event()
    stale = asyncio.create_task(redraw_message(QueuedEdit(queues, 1, is_update=False), "stale", sent, release))
    await run_pending_tasks()
    update = QueuedEdit(queues, 1, is_update=True)
    await asyncio.wait_for(update.wait_for_updates(), 1)
    assert update.interrupt_redraws(cancel=cancel)
    update.convert_to_redraw()
    repeat = asyncio.create_task(redraw_message(update, "current", sent, release))
    await run_pending_tasks()
    release.set()
    await asyncio.gather(stale, repeat)
    assert (sent, queues) == (expected, {})
