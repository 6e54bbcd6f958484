import pytest

from vision.drafts import draft_of


def test_a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "trace.npz"
    with draft_of(path) as draft:
        draft.write_text("whole")
        assert not path.exists()
    with pytest.raises(OSError, match="full"), draft_of(path) as draft:
        draft.write_text("ha")
        raise OSError("The disk is full")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"trace.npz": "whole"}
