"""Serving HTTPS with no proxy."""

import re
import ssl
from pathlib import Path

from vision.errors import InputError


def check_certificate(certificate: Path, key: Path) -> None:
    for file in (certificate, key):
        file.stat()  # so that a missing one is named
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError as error:
        raise InputError(
            "%(certificate)s and %(key)s are not a PEM certificate and its key, with no password.",
            certificate=certificate,
            key=key,
        ) from error


def tls_endpoint(host: str, port: int, certificate: Path, key: Path) -> str:
    """In Twisted's notation. The certificate's file may hold its chain too."""
    fields = {"port": port, "interface": host, "privateKey": key, "certKey": certificate}
    if certificate.read_bytes().count(b"BEGIN CERTIFICATE") > 1:
        fields["extraCertChain"] = certificate
    quoted = {name: re.sub(r"([\\:=])", r"\\\1", str(value)) for name, value in fields.items()}
    return ":".join(["ssl", *(f"{name}={value}" for name, value in quoted.items())])
