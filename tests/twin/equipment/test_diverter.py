from hypothesis import given, settings
from hypothesis import strategies as st

from twin.equipment.diverter import Answer, Diverter

PASS = Answer("next", "pass", "A")


def shown(diverter):
    values = diverter.values()
    return values["accepted"], values["answered"], values["route"]


def waiting():
    diverter = Diverter(triggered=True, answer_s=5)
    diverter.hear(0, "", 0)
    return diverter, str(diverter.hear(1, "A", 0).key)


def test_a_trigger_without_a_verdict_in_time_is_held_and_stays_so():
    diverter, key = waiting()
    assert (diverter.expire(4.9), shown(diverter)) == (None, (1, 0, 0))
    assert diverter.expire(5).part == "A"
    assert not diverter.offer(PASS, key, 99, 5.1)
    assert shown(diverter) == (1, 1, 4)


def test_a_trigger_that_is_found_raised_after_an_outage_is_held():
    diverter, key = waiting()
    diverter.offer(PASS, key, 99, 1)
    diverter.lose()
    assert diverter.hear(1, "B", 2).found_raised
    assert shown(diverter) == (1, 1, 4)


def test_without_a_trigger_a_verdict_is_shown_only_while_its_part_is_there():
    diverter = Diverter(triggered=False, answer_s=5)
    assert not diverter.offer(PASS, None, 1, 1)
    assert diverter.offer(PASS, None, 3, 1) and diverter.offer(Answer("scrap", "fail"), None, 4, 2)
    assert shown(diverter) == (0, 2, 3)
    diverter.expire(4)
    assert shown(diverter) == (0, 0, 0)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["hear", "offer", "lose", "wait"]), st.integers(0, 2)), max_size=25))
def test_whatever_happens_a_part_is_passed_only_by_its_own_verdict(events):
    diverter, requests, now = Diverter(triggered=True, answer_s=5), [], 0
    for event, number in events:
        if event == "hear" and (request := diverter.hear(number, f"part {len(requests)}", now)):
            requests.append(request)
        elif event == "offer" and number < len(requests):
            request = requests[-1 - number]
            diverter.offer(Answer("next", "pass", request.part), str(request.key), now + 1, now)
        elif event == "lose":
            diverter.lose()
        now += 3 * (event == "wait")
        diverter.expire(now)
        if (values := diverter.values())["route"] == 1:
            assert (values["verdict_part"], values["answered"]) == (requests[-1].part, requests[-1].number)
            assert not requests[-1].found_raised
