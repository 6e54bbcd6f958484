import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from twin.registry import store
from twin.registry.models import Version
from vision.model_files import unpack

MODELS = "/api/v1/workshops/hall/models/"
SLOT = {"task": "tools", "subject": "bench"}
MODEL = '{"skill": 0.8}'


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def upload(api, content, name="model.zip", slot=SLOT):
    return api.post(MODELS, {**slot, "file": SimpleUploadedFile(name, content)}, format="multipart")


def test_a_model_goes_in_goes_live_reaches_an_edge_and_comes_back_out(toy_slot, toy_version, api_as, tmp_path):
    safety, old = api_as("safety"), toy_version(0.5, live=True)
    added = upload(safety, zipped({"model.json": MODEL, "report.json": '{"steps": 7}'})).json()
    assert (added["number"], added["live"], added["report"]) == (2, False, {"steps": 7})
    url = f"{MODELS}{added['id']}/"
    assert api_as("quality").post(f"{url}deploy/").status_code == 403
    assert safety.post(f"{url}deploy/").json()["live"]
    listed = api_as("viewer").get(MODELS, {"task": "tools", "live": True}).json()["results"]
    assert [each["id"] for each in listed] == [added["id"]]

    fetched = api_as("edge").get(f"/api/v1/edge/models/{added['checksum']}/").getvalue()
    unpack(io.BytesIO(fetched), tmp_path / "fetched", added["checksum"])
    assert api_as("edge").get(f"/api/v1/edge/models/{'0' * 64}/").status_code == 404
    assert "already here, as v2" in upload(safety, safety.get(f"{url}file/").getvalue()).json()["detail"]

    assert safety.post(f"{url}rollback/").json()["id"] == old.pk
    assert safety.post(f"{url}withdraw/", {"reason": "Worse at night."}).json()["withdrawn"]
    actions = [entry["action"] for entry in safety.get("/api/v1/audit/").json()["results"]]
    for action in ("imported", "deployed", "downloaded", "rolled back", "withdrawn"):
        assert f"Model {action}" in actions


def test_a_folder_zipped_whole_on_a_mac_is_the_same_model_and_pickles_stay_out(toy_slot, toy_version, api_as):
    files = {"out/model.json": MODEL, "out/.DS_Store": "", "__MACOSX/out/._model.json": "", "out/last.pt": "x"}
    assert upload(api_as("safety"), zipped(files), "OUT.ZIP").json()["checksum"] == toy_version(0.8).checksum


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("notes.zip", b"Not a ZIP.", "notes.zip: not a ZIP file"),
        ("best.pt", b"x", "best.pt: a pickled model"),
        ("model.onnx", b"x", "model.onnx: this kind of model needs its whole folder"),
        ("empty.zip", zipped({"readme.txt": ""}), "empty.zip: it must hold one model folder"),
        ("two.zip", zipped({"a/model.json": MODEL, "b/model.json": MODEL}), "two.zip: it must hold one model folder"),
        ("other.zip", zipped({"model.json": "{}"}), "other.zip: not a model folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_leaves_nothing(toy_slot, api_as, name, content, told):
    answer = upload(api_as("safety"), content, name)
    assert (answer.status_code, answer.json()["detail"][: len(told)]) == (400, told)
    assert not Version.objects.filter(task="tools").exists() and not list(store.root().iterdir())


def test_the_model_pages_say_which_edge_cannot_load_the_live_model(toy_version, api_as, client_as):
    live, edge, viewer = toy_version(0.5, live=True), api_as("edge"), client_as("viewer")
    pages = [reverse("models", args=["hall"]), reverse("model_version", args=["hall", live.pk])]
    failure = {"checksum": live.checksum, "template": "%(file)s: %(left)99s <broken>", "fields": {"file": "model.onnx"}}
    for told in ([failure], []):
        assert edge.put("/api/v1/edge/model-failures/", told).status_code == 204
        for page in pages:
            assert ("model.onnx: %(left)99s &lt;broken&gt;" in viewer.get(page).text) == bool(told)
