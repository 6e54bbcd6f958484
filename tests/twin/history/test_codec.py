import numpy as np
import pytest

from twin.history.codec import decode, encode
from twin.history.recording import COLUMNS, Recording
from vision.errors import InputError


@pytest.mark.parametrize("rows", [1, 2, 500])
@pytest.mark.parametrize("reach", [1, 200, 70_000, 2**40])
def test_any_table_comes_back_as_it_went_in(rows, reach):
    rng = np.random.default_rng([rows, reach])
    tables = {name: rng.integers(-reach, reach, (len(COLUMNS[name]), rows)) for name in ("people", "tally")}
    recording = Recording(("", "冲压"), tables)
    back = decode(encode(recording))
    assert back.names == recording.names
    for name in tables:
        assert np.array_equal(back[name], recording.in_series(name))


def test_an_empty_recording_comes_back_empty():
    assert decode(encode(Recording()))["people"].shape == (4, 0)


def test_people_who_walk_cost_under_two_bytes_a_second():
    walks = np.random.default_rng(0).integers(-6, 7, (2, 60, 60)).cumsum(axis=2) + 400
    person, second = np.indices((60, 60)).reshape(2, -1)
    assert len(encode(Recording((), {"people": np.vstack([second, person, walks.reshape(2, -1)])}))) < 2 * 3600


def test_cut_or_newer_data_is_refused_by_name():
    data = encode(Recording((), {"people": np.arange(400).reshape(4, -1)}))
    for length in range(len(data)):
        with pytest.raises(InputError, match="damaged"):
            decode(data[:length])
    with pytest.raises(InputError, match="newer release"):
        decode(b"\x09" + data[1:])
