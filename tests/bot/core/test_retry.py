"""Retry delays and the daily login limit."""

from itertools import islice

import pytest

from bot.core.retry import compute_login_delay, iter_retry_delays

DAY_SECONDS = 86_400


def test_retry_delays_double_up_to_five_minutes():
    assert list(islice(iter_retry_delays(), 11)) == [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]


def test_a_normal_start_does_not_wait():
    assert compute_login_delay(1000, 900, DAY_SECONDS, 8) == 0


@pytest.mark.parametrize("shard_count", [1, 4, 16])
def test_a_crash_loop_never_reaches_the_daily_limit(shard_count):
    remaining, now, longest_delay = 1000, 0, 0
    while True:
        delay = compute_login_delay(1000, remaining, DAY_SECONDS - now, shard_count)
        now, longest_delay = now + delay + 1, max(longest_delay, delay)  # each run crashes after one second
        if now >= DAY_SECONDS:
            break
        remaining -= shard_count
    assert remaining >= 50
    assert longest_delay < 200 * shard_count  # a day spread over the 450 spare logins is 192 s each
