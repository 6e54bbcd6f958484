"""Products through the API and their page, and their models' training."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from inspection.quality.learning import judge_edge
from inspection.quality.models import Product
from tests.inspections import outcome, recorded, result, story
from twin.registry import versions
from vision.inspection.spec import InspectionSpec

PRODUCTS = "/api/v1/workshops/hall/products/"


def test_a_product_starts_in_shadow_and_cannot_be_talked_out_of_it(api_as, workshop):
    client, rules = api_as("quality"), [{"label": "scratches", "up_to_mm": 2, "verdict": "pass", "route": "next"}]
    assert client.post(PRODUCTS, {"name": "Bar", "shadow": False}).status_code == 400
    made = client.post(PRODUCTS, {"name": "冷轧板", "rules": rules}).json()
    assert (made["slug"], made["shadow"], made["rules"], Product.objects.count()) == ("product", True, rules, 1)
    for bad in (
        {"shadow": False},
        {"audit_share": 0},
        {"deadline_s": "NaN"},
        {"rules": [{"verdict": "pass", "route": "next"}]},
        {"rules": [{"label": "patches", "route": "next"}]},
        {"rules": [{"label": "patches"}]},
    ):
        assert client.patch(f"{PRODUCTS}product/", bad).status_code == 400, bad
    assert client.get(f"{PRODUCTS}product/").json() == made


def test_a_product_with_records_is_never_removed_but_with_its_workshop(api_as, station, product):
    recorded(product, result(reason="unsure"), batch="C7")
    assert api_as("quality").delete(f"{PRODUCTS}strip/").status_code == 400
    assert api_as("admin").delete("/api/v1/workshops/hall/").status_code == 204


def test_settings_are_typed_in_percent_with_either_decimal_mark(client_as, product):
    typed = {
        "name": "Strip",
        "min_confidence": "97,5 %",
        "deadline_s": "0,8",
        "audit_share": "2",
        "max_escape_rate": "1",
    }
    url = "/workshops/hall/quality/products/strip/"
    page = client_as("quality").post(url, typed | {"action": "settings", "fail_route": "scrap"}, follow=True).text
    product.refresh_from_db()
    assert (product.min_confidence, product.deadline_s, product.audit_share) == (0.975, 0.8, 0.02)
    assert 'value="97.5"' in page


def test_the_infer_queue_asks_the_live_central_model(product, work, tmp_path):
    graph = helper.make_graph(
        [helper.make_node("Identity", ["always"], ["probabilities"])],
        "central",
        [helper.make_tensor_value_info("bgr", onnx.TensorProto.UINT8, [1, "height", "width", 3])],
        [helper.make_tensor_value_info("probabilities", onnx.TensorProto.FLOAT, [1, 2])],
        [numpy_helper.from_array(np.float32([[0.99, 0.01]]), "always")],
    )
    onnx.save(
        helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)]), tmp_path / "model.onnx"
    )
    InspectionSpec(tier="central", classes=("patches", "scratches"), tile_px=200).write(tmp_path)
    versions.deploy(versions.register(product.central_slot, tmp_path, None), None)
    known = recorded(product, result("scratches", reason="unsure", scores={"scratches": 0.7, "patches": 0.3}))
    beyond_it = recorded(product, result("crazing", reason="unsure", scores={"crazing": 0.7, "patches": 0.3}))
    work()
    assert (outcome(known), known.label, story(known)[-1]) == (
        ("fail", "hold"),
        "patches",
        ("second_opinion", "central"),
    )
    assert outcome(beyond_it) == ("review", "hold")


@pytest.mark.parametrize(
    ("candidate", "live", "accepted"),
    [
        ({"defects_caught": 0.98, "accuracy": 1}, {"defects_caught": 1, "accuracy": 0.9}, False),
        ({"defects_caught": 0.98, "accuracy": 1}, {"accuracy": 0.9}, True),
        ({"passes_alone": 0}, {"passes_alone": 0}, True),
        ({"passes_alone": 1}, {"passes_alone": 1}, False),
    ],
)
def test_a_candidate_that_passes_more_defects_or_would_pass_parts_untested_is_refused(candidate, live, accepted):
    assert judge_edge(candidate, live).accepted == accepted
