"""What needs no Docker engine. `make check-compose` runs the services themselves."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from django.core.management import call_command, load_command_class
from django.core.management.base import CommandError

from twin.jobs import claims
from workshop_twin.proxy import client_address

DOCKER = Path(__file__).parents[2] / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]


def configure(folder):
    folder.mkdir()
    subprocess.run([shutil.copy(DOCKER / "configure", folder), "twin.example"], check=True, capture_output=True)
    return dict(re.findall(r"^(\w+)=(.*)", (folder / ".env").read_text(), re.MULTILINE))


def test_each_installation_gets_secrets_of_its_own_which_are_never_overwritten(tmp_path):
    one, other = configure(tmp_path / "one"), configure(tmp_path / "other")
    assert dict(one.items() & other.items()) == {"TWIN_HOST": "twin.example"}
    assert (tmp_path / "one/.env").stat().st_mode & 0o077 == 0
    assert subprocess.run([tmp_path / "one/configure", "twin.example"], capture_output=True).returncode == 1


def test_djangos_deployment_check_is_clean_in_the_docker_settings(tmp_path):
    chosen = configure(tmp_path / "docker")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("TWIN_", "DJANGO_"))}
    for name, value in SERVICES["web-1"]["environment"].items():
        environment[name] = re.sub(r"\$\{(\w+)[^}]*\}", lambda variable: chosen.get(variable[1], ""), value)
    line = [sys.executable, "-m", "workshop_twin", "check", "--deploy"]
    done = subprocess.run(line, env=environment | {"TWIN_HOME": str(tmp_path)}, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("System check identified no issues (0 silenced).\n", "")


def test_the_services_and_units_give_commands_only_options_that_they_take():
    lines = [each["command"] for each in SERVICES.values() if each["image"] == "workshop-twin"]
    for unit in (DOCKER / "systemd").iterdir():
        lines.append(re.search(r"ExecStart=\S+ (.*)", unit.read_text())[1].removesuffix("$TWIN_OPTIONS").split())
    for name, *options in lines:
        if name != "migrate":
            load_command_class("workshop_twin", name).create_parser("workshop-twin", name).parse_args(options)


def test_a_workers_health_check_fails_until_it_is_heard_from(db):
    claims.renew("infer")
    call_command("check_workers", "infer")
    with pytest.raises(CommandError, match=r"running for: train$"):
        call_command("check_workers", "infer", "train")


def test_behind_the_proxy_a_client_cannot_choose_the_address_that_it_is_throttled_by(rf):
    assert client_address(rf.get("/", headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.7"})) == "192.0.2.7"
    assert client_address(rf.get("/")) == "127.0.0.1"
