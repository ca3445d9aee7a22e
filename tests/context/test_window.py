import pytest
from hypothesis import given
from hypothesis import strategies as st

from streaming.context.budget import budget_for
from streaming.context.window import Policy, Window
from streaming.errors import LongplayError
from streaming.settings import Settings

POLICY = Policy(budget=100, ceiling=1000, margin=10, discard=30, narrations=2)
FRAME = 4
turns = st.lists(st.tuples(st.integers(0, 70), st.integers(0, 70)), min_size=1, max_size=30)


@given(turns)
def test_the_fold_equals_evicting_from_a_list(sizes):
    window, held = Window(), []
    for index, size in enumerate(size for turn in sizes for size in turn):
        opens = index % 2 == 0
        role = "user" if opens else "assistant"
        window = window.after(index, role, size, opens=opens, frame=FRAME, policy=POLICY)

        held.append(size + FRAME * opens)
        freed = 0
        while len(held) > 2 and (sum(held) > POLICY.budget or 0 < freed < POLICY.discard):
            freed += held.pop(0) + held.pop(0)
        assert (window.start, window.size) == (index + 1 - len(held), sum(held))


def test_expired_narration_takes_no_room():
    window = Window()
    for index in range(10):
        window = window.after(index, "narrator", 40, opens=index == 0, frame=FRAME, policy=POLICY)
    assert window.size == FRAME + 2 * 40


def test_the_default_reserve():
    assert budget_for(Settings(), 4096, sink=300, lore=256).reserve == 512 + 384 + 256
    assert budget_for(Settings(), 1024, sink=100, lore=256).reserve == 512
    assert budget_for(Settings(), 2048, sink=1400, lore=256).turns == 324
    assert budget_for(Settings(reserve=600), 2048, sink=1400, lore=256).reserve == 600


def test_a_reserve_that_leaves_no_window_is_refused():
    with pytest.raises(LongplayError, match=r"^bad_settings: reserve"):
        budget_for(Settings(reserve=2048), 2048, sink=300, lore=0)
