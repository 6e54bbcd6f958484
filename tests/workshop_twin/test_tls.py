import ssl

import httpx
import trustme

from tests.waiting import wait_for


def test_serve_speaks_https_with_a_certificate_and_names_a_key_that_does_not_fit(server, tmp_path):
    authority, folder = trustme.CA(), tmp_path / "a: b"
    folder.mkdir()
    issued = authority.create_child_ca().issue_cert("127.0.0.1")
    (folder / "chain.pem").write_bytes(b"".join(each.bytes() for each in issued.cert_chain_pems))
    issued.private_key_pem.write_to_path(folder / "key.pem")
    authority.private_key_pem.write_to_path(folder / "other.pem")
    options = ["--certificate", folder / "chain.pem", "--key"]
    assert (
        "other.pem are not" in server.command("serve", "--port=0", *options, folder / "other.pem", check=False).stderr
    )

    server.url = server.url.replace("http:", "https:")
    server.start(*options, folder / "key.pem")

    trusting = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    page = httpx.get(f"{server.url}/readyz", verify=trusting, trust_env=False, timeout=60)
    assert page.json() == {"status": "ok"}
    wait_for(lambda: f"{server.url}/welcome/" in server.output())
