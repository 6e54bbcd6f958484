from twin.live.clocks import SenderClock


def running_clock():
    clock = SenderClock()
    for tenth in range(1000, 1100):
        clock.offset_s(sent_at=tenth / 10, now=tenth / 10)
    return clock


def test_a_clock_that_is_set_back_is_followed_before_its_cameras_count_as_silent():
    clock = running_clock()
    offsets = [clock.offset_s(now - 3600, now) for now in (110, 110.5, 111)]
    assert offsets == [0, 0, 3600]


def test_stuck_requests_that_arrive_together_and_a_queue_that_stays_long_are_no_change_of_clock():
    clock = running_clock()
    assert [clock.offset_s(sent_at, now=112) for sent_at in (60, 65, 70)] == [0, 0, 0]
    assert [clock.offset_s(now - 4, now) for now in (114, 115, 116, 117)] == [0, 0, 0, 0]
