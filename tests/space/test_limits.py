import pytest

from page.limits import RateLimit, find_visitor
from page.notices import PageError


def test_the_rate_is_limited_for_each_visitor_and_for_all():
    now = 0
    limit = RateLimit(each=2, total=3, clock=lambda: now)

    def refusal(visitor):
        with pytest.raises(PageError) as caught:
            limit.spend(visitor)
        return caught.value.notice.label, caught.value.notice.values["seconds"]

    limit.spend("ann")
    now = 20
    limit.spend("ann")
    assert refusal("ann") == ("too_fast", 40)
    limit.spend("bea")
    assert refusal("cal") == ("crowded", 40)
    now = 60
    limit.spend("ann")
    assert refusal("ann") == ("too_fast", 20)


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "visitor"),
    [
        ("127.0.0.1", "", "127.0.0.1"),
        ("10.0.0.2", "93.184.0.7, 10.0.0.1", "93.184.0.7"),
        ("10.0.0.2", "93.184.0.9, 93.184.0.7", "93.184.0.7"),
        ("93.184.0.7", "93.184.0.9", "93.184.0.7"),
        ("10.0.0.2", "made up", "10.0.0.2"),
    ],
)
def test_a_visitor_is_the_nearest_public_address(peer, forwarded_for, visitor):
    assert find_visitor(peer, forwarded_for) == visitor
