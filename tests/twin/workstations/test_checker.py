import random
from contextlib import suppress

import pytest

from twin.workstations.checker import Checker
from twin.workstations.procedures import Procedure, Step
from twin.workstations.work import Begun, Deviated, Ended, Standing, step_records
from vision.errors import InputError

BLIND = "~"


def procedure_of(text, **fields):
    """Such as "a b? c{2,3}"."""
    steps = []
    for word in text.split():
        least, most = map(int, word[-4:-1].split(",")) if "{" in word else (1, 1)
        steps.append(Step(action=word[0], optional="?" in word, least_times=least, most_times=most))
    return Procedure(steps=steps, **fields)


def play(procedure, script, *, lost=False, untaught=(), stored=False):
    """A letter is an action of 2 s, a number a pause, and a pair an action with its seconds."""
    checker, time, findings = Checker(procedure, Standing(lost=lost), untaught), 0.0, []
    for item in script:
        if item == BLIND:
            checker.lose_sight()
        elif isinstance(item, int):
            checker.wait(time := time + item)
        else:
            action, seconds = (item, 2) if isinstance(item, str) else item
            checker.begin(action, time)
            checker.wait(time + seconds / 2)
            checker.end(action, time := time + seconds)
        findings += checker.take_findings()
        if stored:
            checker = Checker(procedure, Standing.model_validate_json(checker.standing.model_dump_json()), untaught)
    return findings


def faults(findings):
    return [f"{each.fault} {each.action}" for each in findings if isinstance(each, Deviated)]


def cycles(findings):
    return [each.work for each in findings if isinstance(each, Ended)]


@pytest.mark.parametrize(
    ("steps", "script", "found", "count"),
    [
        ("a b c", "abcabc", [], 2),
        ("a b c", "acabc", ["skipped b"], 2),
        ("a b c", "bcabc", ["skipped a"], 2),
        ("a b c", "abcbc", ["skipped a"], 2),
        ("a b c", "ababc", ["skipped c"], 2),
        ("a b c d", "acbd", ["skipped b", "order b"], 1),
        ("a b c d", "bacd", ["skipped a", "order a"], 1),
        ("a b c d", "abdc", ["skipped c", "order c"], 1),
        ("a b c d", "abcbcd", ["order b"], 1),
        ("a b c", "aabbcc", [], 1),
        ("a b c", [*"abc", 10, "c"], [], 1),
        ("a b c", "axbxc", [], 1),
        ("a b? c", "acabc", [], 2),
        ("a b? c d", "acbd", ["order b"], 1),
        ("a? b c", "bcabc", [], 2),
        ("a b{2,3} c", "abbcabbbc", [], 2),
        ("a b{2,3} c", "abc", ["few b"], 1),
        ("a b{2,3} c", "abbbbbc", ["extra b"], 1),
        ("a b?{2,3} c", "acabc", ["few b"], 2),
        ("a b a c", "abacabac", [], 2),
        ("a b a c", "abc", ["skipped a"], 1),
        ("a b a", "abaaba", [], 2),
        ("a", "aaa", [], 3),
    ],
)
def test_what_is_done_is_checked_against_the_steps(steps, script, found, count):
    findings = play(procedure_of(steps), [*script, 200])
    assert (faults(findings), len(cycles(findings))) == (found, count)


def test_a_skipped_step_is_reported_as_the_next_begins_and_amended_if_it_comes_late():
    skipped, late = (each for each in play(procedure_of("a b c d"), "acbd") if isinstance(each, Deviated))
    assert (skipped.time, skipped.amends, late.time, late.amends) == (2, False, 4, True)


def test_an_overlong_step_is_reported_once_while_it_still_lasts():
    checker = Checker(Procedure(steps=[Step(action="a", most_s=5)]))
    checker.begin("a", 0)
    checker.wait(5)
    assert faults(checker.take_findings()) == []
    checker.wait(5.1)
    assert faults(checker.take_findings()) == ["overlong a"]
    checker.end("a", 60)
    assert faults(checker.take_findings()) == []


def test_an_interrupted_step_is_timed_as_a_whole_and_a_repeated_one_each_time():
    bounds = {"least_s": 3, "most_s": 5}
    procedure = Procedure(
        steps=[Step(action="a", **bounds), Step(action="b", most_times=9, **bounds), Step(action="c")]
    )
    assert faults(play(procedure, [("a", 2), 9, ("a", 2), ("b", 4), ("b", 4), "c"])) == []
    assert faults(play(procedure, [("a", 4), ("a", 2), ("b", 2), ("b", 4), "c"])) == ["overlong a", "short b"]


def test_after_the_longest_pause_the_due_step_is_skipped_until_work_goes_on():
    procedure = procedure_of("a b c", longest_pause_s=30)
    assert faults(play(procedure, ["a", 30])) == []
    assert faults(play(procedure, ["a", 31, 31])) == ["skipped b"]
    assert faults(play(procedure, ["a", 31, "b", "c", 200])) == ["skipped b", "pause b"]
    assert faults(play(procedure, ["a", 31, "c", 200])) == ["skipped b"]
    assert faults(play(procedure, ["a", BLIND, 31, 9999])) == []


def test_a_forbidden_action_is_reported_at_any_time_and_disturbs_no_cycle():
    findings = play(procedure_of("a b", forbidden=["x"]), ["x", "a", "x", "b", 9], lost=True)
    assert (faults(findings), len(cycles(findings))) == (["forbidden x"] * 2, 1)


def test_a_step_that_the_model_does_not_know_is_unseen_not_skipped():
    procedure = procedure_of("a b c")
    findings = play(procedure, ["a", "c", 9], untaught=["b"])
    [work] = cycles(findings)
    assert not faults(findings) and work.gaps
    assert [step.state for step in step_records(procedure, work, over=True)] == ["done", "unseen", "done"]


def test_checking_resumes_with_the_first_step_seen_after_a_fault():
    assert faults(play(procedure_of("a b c d e"), ["a", BLIND, "c", "e", 200])) == ["skipped d"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: procedure_of("a b? a c"), "Steps 1 and 3 cannot be told apart"),
        (lambda: procedure_of("a b a?"), "Steps 1 and 3 cannot be told apart"),
        (lambda: procedure_of("a? b?"), "At least one step must be required"),
        (lambda: procedure_of("a b a b"), "At least one step must be required"),
        (lambda: procedure_of("a b", forbidden=["b"]), "both a step and forbidden"),
        (lambda: procedure_of("a{3,2}"), "least number of times"),
        (lambda: Step(action="a", least_s=3, most_s=2), "shortest time"),
    ],
)
def test_a_procedure_that_cannot_be_checked_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def cases(count, *, required=2, distinct=False):
    """Random procedures, each with the generator that made it."""
    rng = random.Random(7)
    times = [(1, 1), (1, 1), (1, 1), (1, 3), (2, 2), (2, 3)]
    while count:
        actions = (rng.sample if distinct else rng.choices)("abcdefg", k=rng.randint(2, 7))
        steps = [
            Step(action=action, optional=rng.random() < 0.25, least_times=least, most_times=most, least_s=1, most_s=3)
            for action, (least, most) in zip(actions, rng.choices(times, k=len(actions)), strict=True)
        ]
        procedure = None
        with suppress(InputError):
            procedure = Procedure(steps=steps)
        if procedure and sum(not step.optional for step in steps) >= required:
            count -= 1
            yield procedure, rng


def good_cycles(procedure, rng, count):
    """For each cycle and step, the times that it is done."""
    return [
        [
            0 if step.optional and rng.random() < 0.5 else rng.randint(step.least_times, step.most_times)
            for step in procedure.steps
        ]
        for _ in range(count)
    ]


def script_of(procedure, done):
    return [
        step.action for each in done for step, times in zip(procedure.steps, each, strict=True) for _ in range(times)
    ]


def test_work_by_the_procedure_never_deviates_and_every_step_is_counted():
    for procedure, rng in cases(300):
        done = good_cycles(procedure, rng, 3)
        findings = play(procedure, [*script_of(procedure, done), 200])
        assert faults(findings) == [], (procedure, done)
        assert [[tally.times for tally in work.tallies] for work in cycles(findings)] == done, procedure


def test_whatever_a_camera_fault_hides_good_work_is_never_blamed():
    for procedure, rng in cases(1500):
        script = script_of(procedure, good_cycles(procedure, rng, 4))
        for _ in range(rng.randint(1, 3)):
            start = rng.randint(0, len(script))
            script[start : start + rng.randint(0, 10)] = [BLIND, rng.choice([1, 60, 9999])]
        assert faults(play(procedure, [*script, 9999], lost=rng.random() < 0.5)) == [], (procedure, script)


def test_a_required_step_that_is_left_out_is_reported_and_nothing_else_is():
    for procedure, rng in cases(300, required=3, distinct=True):
        done = good_cycles(procedure, rng, 3)
        place = rng.choice([place for place, step in enumerate(procedure.steps) if not step.optional])
        done[1][place] = 0
        findings = play(procedure, [*script_of(procedure, done), 200])
        assert faults(findings) == [f"skipped {procedure.steps[place].action}"], (procedure, done)


def test_storing_the_checker_between_events_changes_nothing_and_every_cycle_ends():
    for procedure, rng in cases(100):
        script = [*rng.choices([*"abcdefg", BLIND, 1, 200, ("a", 9)], k=30), 9999]
        findings = play(procedure, script)
        assert play(procedure, script, stored=True) == findings
        assert len(cycles(findings)) == sum(isinstance(each, Begun) for each in findings)
        assert all(work.start <= work.end for work in cycles(findings))
