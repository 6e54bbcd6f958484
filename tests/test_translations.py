import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.urls import reverse

from tests.workshops import hall_document
from twin.plan.files import parse_plan
from vision.errors import InputError

ROOT = Path(__file__).parent.parent
PACKAGES = ("frontend", "hitl", "inspection", "simulator", "twin", "vision", "workshop_twin")
EXTENSIONS = {"django": "py,html,txt", "djangojs": "ts"}
FIELD = re.compile(r"%\(\w+\)[\d.]*[a-z]|%%?|\{\w*\}|</?\w+[^>]*>")

each_domain = pytest.mark.parametrize("domain", EXTENSIONS)


def translations(root, domain):
    """Chinese by (context, English), where English is the plural if there is one. A fuzzy guess counts as none."""
    with (root / f"workshop_twin/locale/zh_Hans/LC_MESSAGES/{domain}.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    found = {}
    for message in messages:
        english, chinese = (message.id[1], message.string[0]) if message.pluralizable else (message.id, message.string)
        found[message.context, english] = "" if message.fuzzy else chinese
    return found


@pytest.mark.skipif(not shutil.which("xgettext"), reason="xgettext (GNU gettext) is not installed")
@each_domain
def test_every_string_in_the_source_has_a_translation(domain, tmp_path):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("static", "*.onnx", "*.mo"))
    command = ["makemessages", "--locale=zh_Hans", f"--domain={domain}", f"--extension={EXTENSIONS[domain]}"]

    # Beside the copied packages, manage.py imports those, and so updates their catalogue and not the real one.
    subprocess.run([sys.executable, shutil.copy(ROOT / "manage.py", tmp_path), *command], cwd=tmp_path, check=True)

    extracted = translations(tmp_path, domain)
    assert (None, "Unknown") in extracted
    missing = [english for (_, english), chinese in extracted.items() if not chinese]
    assert not missing, "Run `make messages`, and translate these"


@each_domain
def test_a_translation_keeps_the_fields_and_tags_of_its_english(domain):
    differing = {
        english: chinese
        for (_, english), chinese in translations(ROOT, domain).items()
        if chinese and set(FIELD.findall(english)) != set(FIELD.findall(chinese))
    }
    assert not differing


def test_pages_and_scripts_use_the_same_words():
    pages, scripts = translations(ROOT, "django"), translations(ROOT, "djangojs")
    shared = pages.keys() & scripts.keys()
    assert shared
    assert {key: pages[key] for key in shared} == {key: scripts[key] for key in shared}


def test_a_chinese_browser_gets_chinese_pages(client_as, workshop):
    page = client_as("safety").get(reverse("limits", args=[workshop.slug]), headers={"Accept-Language": "zh-CN"}).text

    assert 'lang="zh-hans"' in page
    assert "添加聚集规则" in page
    assert "Add a crowd rule" not in page


def test_choosing_chinese_translates_the_scripts_too(client, db):
    chinese = "状态未知".encode("unicode_escape").decode()
    assert chinese not in client.get(reverse("javascript-catalog")).text

    client.post(reverse("set_language"), {"language": "zh-hans"})

    assert f'"Unknown": "{chinese}"' in client.get(reverse("javascript-catalog")).text


def test_errors_from_packages_without_django_come_in_chinese(api_as):
    answer = api_as("admin").post(
        "/api/v1/workshops/", "[]", content_type="application/json", headers={"Accept-Language": "zh-CN"}
    )

    assert answer.status_code == 400
    assert answer.json()["detail"].startswith("不是车间文件")


def test_a_fault_that_pydantic_finds_is_worded_for_translation():
    with pytest.raises(InputError) as caught:
        parse_plan(hall_document(covered_share="most"))
    assert caught.value.render(lambda text: text.replace("must be", "须为")).startswith("covered_share: 须为")
