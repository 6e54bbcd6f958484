import pytest

from tests.videos import write_clip

HALL = "/api/v1/workshops/hall/"


@pytest.fixture
def safety(api_as, workshop):
    return api_as("safety")


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", frames=12).read_bytes()


@pytest.fixture
def upload(safety):
    """Sends a file in two parts, and returns the answer to the last."""

    def send(data, name="shift 3.mp4"):
        video = safety.post(f"{HALL}videos/", {"name": name, "size": len(data)}).json()["id"]
        for offset, part in ((0, data[:10]), (10, data[10:])):
            answer = safety.put(f"{HALL}videos/{video}/?offset={offset}", part, content_type="application/octet-stream")
        return answer

    return send
