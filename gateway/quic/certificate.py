"""The certificate that the QUIC port shows: the operator's, or one signed by the data folder's own.

Clients keep a copy of the folder's. It signs the one that is shown, so that their copy outlasts a change of address.
"""

import os
import socket
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.x509.oid import ExtendedKeyUsageOID
from filelock import FileLock

from shared.errors import StarshardError
from shared.settings import Settings

CERTIFICATE_FILE, KEY_FILE = "certificate.pem", "certificate.key"
_KEPT_FOR, _RENEWED_WITHIN, _SHOWN_FOR = timedelta(days=3_650), timedelta(days=365), timedelta(days=30)
_CLOCK_SLACK = timedelta(days=1)
_SIGNS_CERTIFICATES = x509.KeyUsage(False, False, False, False, False, True, False, False, False)
_PEM = serialization.Encoding.PEM


class Credentials(NamedTuple):
    certificate: x509.Certificate
    chain: list[x509.Certificate]
    key: PrivateKeyTypes


def load_credentials(settings: Settings, now: datetime | None = None) -> Credentials:
    now = now or datetime.now(UTC)
    if (file := settings.quic_certificate) is not None:
        given = _read(file, settings.quic_key or file)
        first, last = given.certificate.not_valid_before_utc, given.certificate.not_valid_after_utc
        if not first <= now <= last:
            raise StarshardError(f"the certificate in {file} is good only from {first:%F} to {last:%F}")
        return given
    try:
        signer, signing_key = _folders_own(settings.data, now)
    except OSError as error:
        raise StarshardError(f"cannot keep a certificate in {settings.data}: {error.strerror}") from None
    key = ec.generate_private_key(ec.SECP256R1())
    shown = (
        _draft(_name("Starshard gateway"), signer.subject, key, now, _SHOWN_FOR)
        .add_extension(x509.SubjectAlternativeName(list(map(_alternative_name, _hosts(settings)))), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signing_key.public_key()), critical=False)
    )
    return Credentials(shown.sign(signing_key, hashes.SHA256()), [], key)


def _read(file: Path, key_file: Path) -> Credentials:
    try:
        certificate, *chain = x509.load_pem_x509_certificates(_bytes_of(file))
    except ValueError:
        raise StarshardError(f"{file} holds no certificate in PEM form") from None
    key = _read_key(key_file)
    if key.public_key() != certificate.public_key():
        raise StarshardError(f"the key in {key_file} is not that of the first certificate in {file}")
    return Credentials(certificate, chain, key)


def _read_key(file: Path) -> PrivateKeyTypes:
    try:
        return serialization.load_pem_private_key(_bytes_of(file), password=None)
    except TypeError:
        raise StarshardError(f"the key in {file} has a passphrase; give one without") from None
    except (ValueError, UnsupportedAlgorithm):
        raise StarshardError(f"{file} holds no private key in PEM form") from None


def _bytes_of(file: Path) -> bytes:
    try:
        return file.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except OSError as error:
        raise StarshardError(f"cannot read {file}: {error.strerror}") from None


def _folders_own(folder: Path, now: datetime) -> tuple[x509.Certificate, ec.EllipticCurvePrivateKey]:
    """A renewal keeps the key and the name, so an older copy is good until its own end."""
    file, key_file = folder / CERTIFICATE_FILE, folder / KEY_FILE
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "certificate.lock"):  # the gateways of one `up` start together
        if not (file.exists() or key_file.exists()):
            made = ec.generate_private_key(ec.SECP256R1())
            plain = serialization.NoEncryption()
            _write(key_file, made.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, plain), 0o600)
        try:
            key, kept = _read_key(key_file), _read(file, key_file).certificate if file.exists() else None
            if not isinstance(key, ec.EllipticCurvePrivateKey) or (kept and kept.subject != _own_name(key)):
                raise StarshardError(f"{file} or its key was not made by Starshard")
        except StarshardError as error:
            hint = f"give your own with --quic-certificate, or remove {CERTIFICATE_FILE} and {KEY_FILE} for new ones"
            raise StarshardError(f"{error}; {hint}") from None
        if kept is None or not kept.not_valid_before_utc <= now <= kept.not_valid_after_utc - _RENEWED_WITHIN:
            kept = (
                _draft(_own_name(key), _own_name(key), key, now, _KEPT_FOR)
                .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
                .add_extension(_SIGNS_CERTIFICATES, critical=True)
                .sign(key, hashes.SHA256())
            )
            _write(file, kept.public_bytes(_PEM), 0o644)
    return kept, key


def _write(file: Path, data: bytes, mode: int) -> None:
    draft = file.with_name(f"{file.name}.new")
    draft.unlink(missing_ok=True)
    with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])


def _own_name(key: ec.EllipticCurvePrivateKey) -> x509.Name:
    """Unlike any other cluster's, so that a client can trust several from one file."""
    return _name(f"Starshard {x509.SubjectKeyIdentifier.from_public_key(key.public_key()).digest.hex()}")


def _draft(
    subject: x509.Name, issuer: x509.Name, key: ec.EllipticCurvePrivateKey, now: datetime, lasts: timedelta
) -> x509.CertificateBuilder:
    public, serial = key.public_key(), x509.random_serial_number()
    draft = x509.CertificateBuilder(issuer, subject, public, serial, now - _CLOCK_SLACK, now + lasts)
    return draft.add_extension(x509.SubjectKeyIdentifier.from_public_key(public), critical=False)


def _hosts(settings: Settings) -> list[str]:
    hosts = [settings.host, "localhost", "127.0.0.1", "::1"]
    if settings.host in ("0.0.0.0", "::"):
        families, interfaces = (socket.AF_INET, socket.AF_INET6), psutil.net_if_addrs().values()
        hosts[:1] = [socket.gethostname(), *(a.address for each in interfaces for a in each if a.family in families)]
    hosts += [urlsplit(url).hostname or "" for url in (settings.public_quic_url, settings.public_url) if url]
    return list(dict.fromkeys(host.partition("%")[0] for host in hosts if host))


def _alternative_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        try:
            return x509.DNSName(host.encode("idna").decode())
        except UnicodeError:
            raise StarshardError(f"cannot make a certificate for {host!r}: it is no host name") from None
