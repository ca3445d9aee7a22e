"""Whatever was written against release 0.1.0 still works. The files beside this one were made by
that release's code: add to the interface freely, but never make them again."""

import json
from pathlib import Path

import pytest

from tests.released.interface import interface
from tests.service.talk import saying


def released(name):
    return json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


INTERFACE, SLICES = released("interface.json"), released("slices.json")


def breaks(old, new, path=""):
    """The places where `new` takes away from `old`. It may add keys and choices, but no duty."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key in new:
                yield from breaks(old[key], new[key], f"{path}/{key}")
            else:
                yield f"{path}/{key}"
    elif path.endswith("/required"):
        yield from (f"{path}/{name}" for name in new if name not in old)
    elif isinstance(old, list) and isinstance(new, list) and not path.endswith("/default"):
        for item in old:
            if all(any(breaks(item, other)) for other in new):
                yield f"{path}/{item}"
    elif old != new:
        yield f"{path}: {old} is now {new}"


def types_of(value):
    if isinstance(value, dict):
        return {key: types_of(item) for key, item in value.items()}
    return list(map(types_of, value)) if isinstance(value, list) else type(value).__name__


@pytest.fixture(scope="module")
def today():
    return json.loads(json.dumps(interface()))


@pytest.fixture(scope="module")
def service(make_service):
    return make_service(**SLICES["settings"])


@pytest.mark.parametrize("part", INTERFACE)
def test_nothing_has_been_taken_away(today, part):
    assert list(breaks(INTERFACE[part], today[part])) == []


@pytest.mark.parametrize(
    ("new", "is_break"),
    [
        ({"enum": ["a", "b", "c"], "default": ["a"], "required": [], "more": 1}, False),
        ({"enum": ["a"], "default": ["a"], "required": []}, True),
        ({"enum": ["a", "b"], "default": ["a", "b"], "required": []}, True),
        ({"enum": ["a", "b"], "default": ["a"], "required": ["more"]}, True),
        ({"enum": ["a", "b"], "required": []}, True),
    ],
)
def test_the_comparison_allows_additions_alone(new, is_break):
    assert any(breaks({"enum": ["a", "b"], "default": ["a"], "required": []}, new)) == is_break


@pytest.mark.parametrize("moment", SLICES["cursors"])
def test_a_released_cursor_resumes_to_the_same_answer(service, moment):
    body, (cursor, expected) = SLICES["request"], SLICES["cursors"][moment]
    with saying(service, SLICES["script"]):
        (reply,) = service.answer(body | {"inputs": body["inputs"] | {"resume": cursor}})
    assert {key: reply[key] for key in expected} == expected


def test_a_reply_has_every_key_that_it_had(service):
    with saying(service, SLICES["script"]):
        (reply,) = service.answer(SLICES["request"])
    assert list(breaks(SLICES["reply"], types_of(reply))) == []
