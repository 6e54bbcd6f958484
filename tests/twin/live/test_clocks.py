from twin.live.clocks import SenderClock, seems_held_up


def running_clock():
    clock = SenderClock()
    for tenth in range(1000, 1100):
        clock.offset_s(sent_at=tenth / 10, now=tenth / 10)
    return clock


def test_a_clock_that_is_set_back_is_followed_before_its_cameras_count_as_lagging():
    clock = running_clock()
    assert [clock.offset_s(now - 3600, now) for now in (110, 110.25, 110.5)] == [0, 0, 3600]


def test_requests_that_arrive_together_after_a_cut_do_not_look_fresh():
    clock = running_clock()
    assert {clock.offset_s(sent_at, now=170 + sent_at / 32) for sent_at in range(110, 170, 5)} == {0}


def test_a_queue_that_stays_long_is_no_change_of_clock():
    clock = running_clock()
    assert [clock.offset_s(now - 4, now) for now in (114, 115, 116, 117)] == [0, 0, 0, 0]


def test_a_lone_request_that_seems_late_is_believed_once_the_next_try_bears_it_out():
    stuck, set_back = [(0, 0), (500, 560), (561, 561)], [(0, 0), (500, 560), (501, 561)]
    for name, tries in (("stuck", stuck), ("set back", set_back)):
        assert [seems_held_up(name, *each) for each in tries] == [False, True, False]
