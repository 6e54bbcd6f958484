import pytest

from tests.waiting import wait_for
from twin.live import sharing
from twin.live.cameras import Picture, keep_picture, latest_picture, receive, take_waiting
from twin.live.sharing import Bell, Newest, Recent
from twin.live.stores.memory import MemoryStore
from twin.live.stores.redis import RedisStore
from twin.live.stores.store import Unavailable
from twin.observations import Observation

PICTURE = Picture(b"\xff\xd8\x00", (64, 48), [(1.0, 2.0, 3.0, 4.0, 0.5)], 12.5, "dark", searched=False)
SEEN = Observation(camera="ceiling", time=5, boxes=[(1, 2, 30, 40, 0.9)], problem={"template": "Too dark"})


@pytest.fixture
def in_redis(redis, settings, monkeypatch):
    settings.REDIS_URL = redis.url
    monkeypatch.setattr(sharing, "store", RedisStore())
    return sharing.store


@pytest.fixture(params=["memory", "redis"])
def store(request, monkeypatch):
    monkeypatch.setattr(sharing, "store", MemoryStore())
    return request.getfixturevalue("in_redis") if request.param == "redis" else sharing.store


def test_the_newest_value_is_one_object_until_it_is_replaced_dropped_or_too_old(store):
    pictures = Newest("test", Picture)
    pictures.put("hall/a", PICTURE, 600)
    assert pictures.get("hall/a") == PICTURE and pictures.get("hall/a") is pictures.get("hall/a")
    pictures.put("hall/a", later := Picture(b"", (1, 1), [], 13), 600)
    pictures.put("annex/a", PICTURE, 600)
    assert (pictures.get("hall/a"), pictures.all("hall/")) == (later, [later])
    pictures.drop(["annex/a"])
    assert pictures.holds(["annex/a", "hall/a"]) == [False, True]
    pictures.put("hall/a", PICTURE, 0.01)
    wait_for(lambda: pictures.get("hall/a") is None, "it to expire")


def test_a_list_keeps_its_newest_in_order_and_is_taken_once(store):
    numbers = Recent("test", int, most=3, keep_s=600)
    numbers.push({"a": [1, 2], "b": [9]})
    numbers.push({"a": [3, 4]})
    assert (numbers.read("a"), numbers.take(["a", "b", "c"]), numbers.take(["a", "b"])) == ([2, 3, 4], [2, 3, 4, 9], [])


def test_a_ring_before_the_wait_is_not_missed(store, monkeypatch):
    monkeypatch.setattr("twin.live.stores.redis.TIMEOUT_S", 7200)
    Bell("test").ring()
    Bell("test").wait(3600)
    assert not store.away


def test_without_redis_a_web_process_refuses_and_the_engines_own_carries_on(in_redis, redis, workshop, api_as):
    keep_picture("hall", "ceiling", PICTURE)
    redis.stop()
    assert latest_picture("hall", "ceiling") is None
    with pytest.raises(Unavailable):
        keep_picture("hall", "ceiling", PICTURE)
    assert api_as("edge").post("/api/v1/workshops/hall/observations/", [SEEN.model_dump()]).status_code == 503

    in_redis.engine_is_here = True
    receive("hall", [SEEN], 6)
    redis.start()
    wait_for(lambda: not in_redis.away, "Redis to be noticed")
    receive("hall", [SEEN], 7)
    assert take_waiting("hall", ["ceiling"]) == [(6, SEEN), (7, SEEN)]
