import warnings

import pytest

from hitl.teaching.syllabus import add_template
from tests.benches import API, plan_with_bench, watched_bench
from tests.videos import noisy, scene, write_video
from twin.registry.models import Task


@pytest.fixture
def plan():
    return plan_with_bench()


@pytest.fixture
def bench(workshop):
    bench = watched_bench(workshop)
    add_template(bench.slot(Task.ACTIONS), "assembly", None)
    return bench


@pytest.fixture
def api(api_as):
    return api_as("quality")


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    """2 s in a codec that no browser plays. It shows another scene from 1.3 s on."""
    images = [noisy(scene(number >= 13), number) for number in range(20)]
    with warnings.catch_warnings(action="ignore"):  # of H.264's options
        return write_video(tmp_path_factory.mktemp("video") / "phone.avi", images, codec="mpeg4").read_bytes()


@pytest.fixture
def upload(bench, api):
    def upload(data, name="phone.avi"):
        videos = "/api/v1/workshops/hall/videos/"
        key = api.post(videos, {"name": name, "size": len(data)}).json()["id"]
        api.put(f"{videos}{key}/", data, content_type="application/octet-stream")
        return api.post(API + "clips/", {"video": key})

    return upload


@pytest.fixture
def clip(upload, video, work, bench):
    upload(video)
    work()
    return bench.clips.get()
