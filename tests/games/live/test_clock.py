from games.live.clock import HEARSAY_MS, LEASE_MS, Clock


def test_it_runs_only_while_a_device_shows_the_round():
    clock = Clock(500, stopped=False)
    clock.show("phone", 1000)
    clock.hide("phone", 3000)

    assert clock.read(60_000) == 2500


def test_two_devices_do_not_double_it():
    clock = Clock(0, stopped=False)
    clock.show("phone", 1000)
    clock.show("laptop", 2000)
    clock.hide("phone", 3000)

    assert clock.read(5000) == 4000


def test_a_device_that_falls_silent_stops_it():
    clock = Clock(0, stopped=False)
    clock.show("phone", 1000)
    clock.show("phone", 100_000)

    assert clock.read(101_000) == LEASE_MS + 1000


def test_it_stands_while_the_round_is_over():
    clock = Clock(0, stopped=False)
    clock.show("phone", 1000)
    clock.set_stopped(True, 2000)
    clock.set_stopped(False, 5000)

    assert clock.read(6000) == 2000


def test_two_processes_agree_on_the_time_that_either_saw():
    one, other = Clock(0, stopped=False), Clock(0, stopped=False)
    one.show("phone", 0)
    other.show("laptop", 2000)

    other.merge(one.read(3000), 3000)
    one.hide("phone", 4000)
    one.merge(other.read(5000), 5000)

    assert one.read(5000) == other.read(5000) == 5000


def test_it_runs_for_a_while_after_another_process_has_moved_it_on():
    clock = Clock(500, stopped=False)
    clock.merge(500, 1000)
    assert not clock.runs(1000)

    clock.merge(900, 2000)

    assert clock.runs(2000)
    assert not clock.runs(2000 + HEARSAY_MS)
