import json
import logging

from prometheus_client.parser import text_string_to_metric_families

from tests.workshops import IN_PRESS
from workshop_twin.logs import JsonLines


def scraped(api):
    families = text_string_to_metric_families(api.get("/api/v1/metrics/").text)
    return {(each.name, *sorted(each.labels.values())): each.value for family in families for each in family.samples}


def test_metrics_give_a_count_only_while_it_is_known(live, api_as):
    api = api_as("viewer")
    live.run(3, IN_PRESS[:3])
    seen = scraped(api)
    assert seen["twin_zone_people", "hall", "press"] == 3
    assert seen["twin_zone_state", "hall", "over", "press"] == 1

    live.run(10, None)
    seen = scraped(api)
    assert ("twin_zone_people", "hall", "press") not in seen
    assert seen["twin_camera_status", "ceiling", "hall", "offline"] == 1


def test_the_server_is_ready_once_every_engine_runs(client, workshop, request):
    assert client.get("/readyz").status_code == 503
    request.getfixturevalue("live").run(1, [])
    assert client.get("/readyz").status_code == 200


def test_a_log_message_of_several_lines_stays_one_json_line():
    line = JsonLines().format(logging.makeLogRecord({"msg": "Camera %s", "args": ("a\nb",), "levelname": "INFO"}))
    assert "\n" not in line
    assert json.loads(line)["message"] == "Camera a\nb"
