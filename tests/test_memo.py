import threading
from concurrent.futures import ThreadPoolExecutor

from streaming.memo import Memo


def test_the_least_recently_used_goes_first_and_an_oversized_value_evicts_nothing():
    memo = Memo(4, len)
    for key, value in (("a", "aa"), ("b", "bb")):
        memo.put(key, value)
    memo.get("a")
    memo.put("c", "c")
    assert memo.get_or_build("d", lambda: "ddddd") == "ddddd"
    assert [memo.get(key) for key in "abcd"] == ["aa", None, "c", None]


def test_an_empty_value_is_remembered_too():
    memo = Memo(1)
    memo.get_or_build("key", list)
    assert memo.get_or_build("key", lambda: ["built again"]) == []


def test_building_one_value_keeps_no_other_thread_waiting():
    memo, both_building = Memo(2), threading.Barrier(2, timeout=60)
    with ThreadPoolExecutor(2) as threads:
        built = threads.map(lambda key: memo.get_or_build(key, both_building.wait), "ab")
    assert sorted(built) == [0, 1]
