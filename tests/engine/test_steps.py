from streaming.engine.steps import Emit, Offload, Semaphore


def inside(name):
    yield Emit(name)


def test_a_semaphore_admits_in_order_and_forgets_a_turn_that_left():
    semaphore = Semaphore(1)
    first, leaver, second, third = (semaphore.run(inside(name)) for name in "abcd")
    assert next(first) == Emit("a")
    waits = [next(turn) for turn in (leaver, second, third)]
    assert all(isinstance(wait, Offload) for wait in waits)

    def ended():
        return [wait.work(timeout=0) for wait in waits]

    leaver.close()
    assert ended() == [True, False, False]
    assert list(first) == []
    assert ended() == [True, True, False]
    assert list(second) == [Emit("c")]
    assert ended() == [True, True, True]
