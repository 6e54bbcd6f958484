import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.workshops import hall_document
from twin.layout.assets import asset_path, store_asset
from twin.layout.models import Workshop
from twin.layout.plans import delete_workshop, edit_plan
from twin.layout.transfer import export_text, import_file, import_upload
from twin.plan.shapes import Backdrop
from vision.errors import InputError

SECRET_URL = "rtsp://admin:hunter2@camera.invalid/1"
PNG = b"\x89PNG\r\n and the rest"

pytestmark = pytest.mark.django_db


def with_source(source, **changes):
    document = hall_document(**changes)
    document["cameras"][0]["source"] = source
    return document


@pytest.fixture
def saved(tmp_path):
    def save(document):
        path = tmp_path / "hall.json"
        path.write_text(document if isinstance(document, str) else json.dumps(document))
        return path

    return save


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_a_round_trip_to_another_server_loses_only_the_password(saved, django_capture_on_commit_callbacks):
    run("import_workshop", saved(with_source(SECRET_URL)))
    workshop = Workshop.objects.get()
    backdrop = Backdrop(asset=store_asset("hall", PNG), top_left=(0, 8), size_m=(12, 8))
    plan = edit_plan(workshop, lambda plan: plan.model_copy(update={"backdrop": backdrop}), None)
    text, _ = run("export_workshop", "hall")
    assert "hunter2" not in text
    assert "camera.invalid/1" in text
    with django_capture_on_commit_callbacks(execute=True):
        delete_workshop(workshop, None)
    assert asset_path("hall", backdrop.asset) is None

    _, warnings = run("import_workshop", saved(text))
    assert "needs its password again" in warnings
    assert Workshop.objects.get().plan == plan
    assert asset_path("hall", backdrop.asset).read_bytes() == PNG
    assert run("export_workshop", "hall")[0] == text


def test_an_export_imported_over_its_workshop_keeps_the_password(saved):
    workshop = import_file(saved(with_source(SECRET_URL)), None)
    workshop = import_file(saved(export_text(workshop)), None)
    assert (workshop.version, workshop.camera_links.get().source) == (1, SECRET_URL)


def test_a_path_is_relative_to_the_file_and_marks_a_recording(saved, tmp_path):
    workshop = import_file(saved(with_source("videos/a.mp4")), None)
    assert workshop.camera_links.get().source == str(tmp_path / "videos" / "a.mp4")
    assert import_file(saved(hall_document()), None).plan.cameras[0].recording


def test_restarting_with_the_same_file_keeps_what_people_edited(saved):
    workshop = import_file(saved(hall_document()), None, unless_unchanged=True)
    edit_plan(workshop, lambda plan: plan.model_copy(update={"name": "Edited"}), None)
    assert import_file(saved(hall_document()), None, unless_unchanged=True).name == "Edited"
    assert import_file(saved(hall_document(name="New")), None, unless_unchanged=True).name == "New"


@pytest.mark.parametrize("source", ["a.mp4", "/videos/a.mp4", "file:///videos/a.mp4", "simulator:a"])
def test_an_upload_cannot_name_a_file_on_the_server(source):
    warnings = []
    workshop = import_upload(json.dumps(with_source(source)).encode(), None, warn=warnings.append)
    assert workshop.camera_links.get().source == ""
    assert "has no video yet" in str(warnings[0])


def test_an_upload_does_not_overwrite_a_workshop_by_accident(workshop):
    with pytest.raises(InputError, match="already a workshop"):
        import_upload(json.dumps(hall_document(zones=[])).encode(), None)


def test_a_plan_whose_picture_is_missing_is_refused(saved):
    backdrop = {"asset": "../../secret-key", "top_left": [0, 8], "size_m": [12, 8]}
    with pytest.raises(CommandError, match=r"hall\.json: .* not among the file's assets"):
        run("import_workshop", saved(hall_document(backdrop=backdrop)))
    assert not Workshop.objects.exists()


def test_exporting_an_unknown_workshop_lists_the_known(workshop):
    with pytest.raises(CommandError, match="There are: hall"):
        run("export_workshop", "hal")
