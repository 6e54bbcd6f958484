from collections import Counter

import numpy as np

from tests.workshops import hall_document
from twin.history.bulk import record_walks
from twin.plan.files import parse_plan
from twin.rules.judge import Rules


def test_history_made_in_bulk_agrees_with_the_live_rules():
    document = hall_document(lines=[{"slug": "gate", "name": "Gate", "start": [6, 0], "end": [6, 4]}])
    document["zones"][1]["polygon"] = [[7, 1], [11, 1], [11, 5], [9, 5], [9, 3], [7, 3]]
    plan, rng = parse_plan(document), np.random.default_rng(3)
    posts = np.array([(2, 2), (4, 4.5), (8, 2), (8, 4), (10, 4.5), (7, 7)])
    xy = posts[rng.integers(len(posts), size=(30, 6))].repeat(10, axis=0)
    recording, rules = record_walks(plan, xy).recording, Rules(plan)
    judgements = [rules.judge(time, np.arange(6), people, {"press": 1, "store": 1}) for time, people in enumerate(xy)]

    _, name, count, _, look = recording.in_series("zones")
    for slug in ("press", "store"):
        own = name == recording.index(slug)
        assert count[own].tolist() == [judgement.zones[slug].count for judgement in judgements]
        over = recording.looks_like(look[own], "state", "over")
        assert over.tolist() == [judgement.zones[slug].state == "over" for judgement in judgements]
    crossed = Counter(crossing.forward for judgement in judgements for crossing in judgement.crossings)
    assert Counter(recording["crossings"][2].astype(bool).tolist()) == crossed
    second, _, stay_s = recording["stays"]
    assert sorted(stay_s[second < 299]) == sorted(stay.seconds for each in judgements for stay in each.stays)
