from io import StringIO

from django.core.cache import cache
from django.core.management import call_command

from config.database.cache import DatabaseCache


def test_set_replaces_any_value_and_add_only_one_that_has_expired(db):
    cache.set("key", [1], timeout=None)
    assert (cache.add("key", [2]), cache.get("key")) == (False, [1])

    cache.set("key", [3], timeout=-1)
    assert not cache.has_key("key")
    assert (cache.add("key", [4]), cache.get("key")) == (True, [4])


def test_a_full_cache_drops_what_has_expired_first(db):
    small = DatabaseCache("threefall_cache", {"OPTIONS": {"MAX_ENTRIES": 2}})
    for key, timeout in {"a": 60, "b": -1, "c": 60, "d": 60}.items():
        small.set(key, key, timeout)

    assert not small.delete("b")
    assert list(small.get_many("acd")) == ["a", "c", "d"]


def test_a_cache_that_is_still_full_drops_a_third(db):
    small = DatabaseCache("threefall_cache", {"OPTIONS": {"MAX_ENTRIES": 5}})
    for key in "abcdefg":
        small.set(key, key, 60)

    assert list(small.get_many("abcdefg")) == list("cdefg")


def test_housekeeping_drops_what_has_expired(db):
    cache.set("old", 1, timeout=-1)
    cache.set("new", 2, timeout=60)
    call_command("housekeeping", stdout=StringIO())

    assert (cache.delete("old"), cache.delete("new")) == (False, True)
