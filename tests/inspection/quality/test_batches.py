import io

import openpyxl
import pytest

from inspection.quality import certificates
from inspection.quality.lists import import_list
from inspection.quality.models import Batch, Part
from inspection.quality.overrides import override
from tests.inspections import recorded, result, review, upload
from vision.errors import InputError


def workbook(*rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet("Parts")
    for row in rows:
        sheet.append(row)
    book.save(data)
    return data.getvalue()


SPELLINGS = {
    "plain": b"batch,part\nC7,007\nC7,1042\n",
    "german": b"\xef\xbb\xbfW3\r\n\r\n Part No. ;x;LOT\r\n007;a, b;C7\r\n;;\r\n1042 ;;c7\r\n007;;C7\r\nTotal;2;\r\n",
    "unicode text": "卷号\t工件号\t产品\nC7\t007\tSTRIP\nC7\t1042\t\n".encode("utf-16"),
    "excel": workbook(
        ["Parts of coil 7"], [], [None, "Coil", "Serial number"], [None, "C7", "007"], [None, "C7", 1042]
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_list_reads_the_same_however_it_was_saved(api_as, product, spelling):
    url, client = "/api/v1/workshops/hall/batches/import/", api_as("quality")
    first, again = (client.post(url, {"file": upload("list", SPELLINGS[spelling])}, "multipart") for _ in range(2))
    assert (first.json(), again.json()) == (
        {"batches": 1, "parts": 2, "known": 0},
        {"batches": 0, "parts": 0, "known": 2},
    )
    assert sorted(Part.objects.values_list("batch__code", "code")) == [("C7", "007"), ("C7", "1042")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"batch,part\nC7,1\nC7,1.23E+11\n", "Line 3: Excel has shortened"),
        (b"batch,part,product\nC7,1,strip\nC7,2,bar\n", "Line 3: Name one of these products"),
        (b"batch,quantity\nC7,12.5\n", "Line 2: “12.5” is not a number of parts"),
        (b"batch,part\nC7,1,2\n", "Line 2 has more cells"),
        (b"batch,item\nC7,1\n", "Line 2: It has nothing under"),
        (b"part\n1\n", "There is no heading row"),
        ("批次\n卷七\n".encode("gbk"), "The file is not Unicode"),
    ],
)
def test_a_doubtful_list_is_refused_whole_with_its_line(workshop, product, data, cause):
    with pytest.raises(InputError, match=f"list.csv: {cause}"):
        import_list(workshop, data, "list.csv", "", None)
    assert not Batch.objects.exists()


def test_a_certificate_waits_for_every_part_and_an_override_supersedes_it(client_as, workshop, product):
    early = recorded(product, result("patches"), "a")
    import_list(workshop, b"batch,part,quantity\nC7,A,\nC7,B,\nC7,,3\n", "list.csv", "", None)
    batch = Batch.objects.get()
    with pytest.raises(InputError, match=r"pending: 0\. Parts not inspected: 2"):
        certificates.issue(batch, "qc")
    doubt, product.audit_share = recorded(product, result(reason="unsure"), "B"), 1
    audited = recorded(product, part="C", batch="c7")
    with pytest.raises(InputError, match=r"pending: 1\. Parts not inspected: 0"):
        certificates.issue(batch, "qc")
    review(doubt, "good")
    first = certificates.issue(batch, "qc")
    review(audited, "good")
    assert certificates.issue(batch, "qc") == first
    override(early, "qc", "conceded", "Agreed with the buyer")
    second = certificates.issue(batch, "qc")
    old, new = (
        client_as("viewer").get(f"/workshops/hall/quality/certificates/{each.pk}/").text for each in (first, second)
    )
    assert "no longer valid" in old and "Agreed with the buyer" not in old
    assert "no longer valid" not in new and "Agreed with the buyer" in new
    assert (second.revision, second.content["passes"], second.content["counts"]["conceded"]) == (2, ["B", "C"], 1)
    recorded(product, part="D", batch="C7")
    assert not batch.certificates.filter(superseded=None)
