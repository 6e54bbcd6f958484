from twin.history.sightings import Areas, Count, Sightings, worth_telling


def snapshot(time, count, covered, working):
    cameras = {str(number): {"status": "ok" if number < working else "offline"} for number in range(2)}
    zones = {"press": {"count": count, "covered": covered}}
    return {"time": time, "people": [], "complete": covered, "zones": zones, "cameras": cameras}


def told(plan, stages):
    sightings, areas, time = Sightings({}), Areas(plan), 0
    for seconds, count, share, working in stages:
        for time in range(time + 1, time + 1 + seconds):  # noqa: B020
            sightings.update(areas, snapshot(time, count, share == 1, working), {"press": share})
    earlier = worth_telling(sightings.memories.get("press"), Count(count, share == 1), time)
    return [(each["count"], each["covered"]) for each in earlier]


def test_people_who_fade_just_before_a_failure_is_noticed_are_remembered(plan):
    assert told(plan, [(30, 4, 1, 2), (2, 0, 1, 2), (60, None, 0, 0)]) == [(4, True)]


def test_people_who_left_well_before_are_not(plan):
    assert told(plan, [(30, 4, 1, 2), (20, 0, 1, 2), (60, None, 0, 0)]) == [(0, True)]


def test_a_partial_view_does_not_replace_the_last_full_count(plan):
    assert told(plan, [(30, 4, 1, 2), (60, 1, 0.5, 1)]) == [(4, True)]


def test_cameras_that_fail_one_after_another_leave_both_counts(plan):
    assert told(plan, [(30, 0, 1, 2), (600, 3, 0.5, 1), (60, None, 0, 0)]) == [(0, True), (3, False)]


def test_a_zone_with_a_blind_corner_tells_its_last_count_only_once_the_view_gets_worse(plan):
    assert told(plan, [(60, 4, 0.8, 2)]) == []
    assert told(plan, [(60, 4, 0.8, 2), (60, 1, 0.3, 1)]) == [(4, False)]
