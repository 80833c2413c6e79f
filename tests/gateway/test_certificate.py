"""The QUIC port's certificate: the data folder's own, and the files that an operator may give."""

from datetime import UTC, datetime, timedelta

import pytest
from aioquic.tls import AlertBadCertificate, verify_certificate
from cryptography import x509
from cryptography.hazmat.primitives import serialization

from gateway.quic.certificate import load_credentials
from shared.errors import StarshardError
from shared.settings import Settings
from tests.deploy.certificates import write_certificate


def test_a_clients_copy_outlasts_a_restart_a_new_address_and_a_renewal(tmp_path):
    file = tmp_path / "certificate.pem"
    load_credentials(Settings(data=tmp_path), datetime.now(UTC) - timedelta(days=3_400))
    copy, key = file.read_bytes(), (tmp_path / "certificate.key").read_bytes()
    assert b"PRIVATE" not in copy
    assert (tmp_path / "certificate.key").stat().st_mode & 0o777 == 0o600

    shown = load_credentials(Settings(data=tmp_path, host="127.0.0.9", public_quic_url="quic://play.test:1"))
    assert x509.load_pem_x509_certificate(file.read_bytes()).not_valid_after_utc.year > datetime.now(UTC).year + 8
    assert (tmp_path / "certificate.key").read_bytes() == key
    for host in ("127.0.0.9", "play.test", "localhost"):
        for trusted in (copy, file.read_bytes()):
            verify_certificate(shown.certificate, server_name=host, cadata=trusted)
    with pytest.raises(AlertBadCertificate):
        verify_certificate(shown.certificate, server_name="other.test", cadata=copy)


def test_an_operators_file_in_the_data_folder_is_never_overwritten(tmp_path):
    write_certificate(tmp_path, "127.0.0.1")[0].rename(file := tmp_path / "certificate.pem")
    before = file.read_bytes()
    with pytest.raises(StarshardError, match="--quic-certificate"):
        load_credentials(Settings(data=tmp_path))
    assert file.read_bytes() == before


def test_key_and_certificate_may_share_a_file_that_was_saved_on_windows(tmp_path):
    certificate, key = write_certificate(tmp_path, "127.0.0.1")
    both = tmp_path / "both.pem"
    both.write_text(certificate.read_text() + key.read_text(), "utf-8-sig", newline="\r\n")
    loaded = load_credentials(Settings(quic_certificate=both))
    assert loaded.certificate == x509.load_pem_x509_certificate(certificate.read_bytes())


def test_a_wrong_file_is_named_with_its_fault(tmp_path):
    (tmp_path / "other").mkdir()
    (certificate, key), (_, others_key) = (write_certificate(tmp_path / each, "127.0.0.1") for each in (".", "other"))
    (locked := tmp_path / "locked.key").write_bytes(
        serialization.load_pem_private_key(key.read_bytes(), None).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(b"x")
        )
    )
    for given, given_key, fault in [
        (tmp_path / "none.pem", key, "cannot read .*none.pem"),
        (key, certificate, "server.key holds no certificate"),
        (certificate, None, "server.crt holds no private key"),
        (certificate, others_key, "is not that of"),
        (certificate, locked, "passphrase"),
    ]:
        with pytest.raises(StarshardError, match=fault):
            load_credentials(Settings(quic_certificate=given, quic_key=given_key))
    with pytest.raises(StarshardError, match="is good only from"):
        load_credentials(Settings(quic_certificate=certificate, quic_key=key), datetime.now(UTC) + timedelta(days=2))
