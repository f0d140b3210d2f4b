"""What a check can find, the signatures of IEEE 1609.2, and chains up to the user's CAs."""

import hashlib
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from pqv2x import crypto, its
from pqv2x._native import Dot2Certificate
from pqv2x.crypto import ecqv
from pqv2x.errors import InputError
from pqv2x.its import AuthorityPolicy

_CURVES: dict[int, tuple[ec.EllipticCurve, hashes.HashAlgorithm]] = {
    its.Algorithm.NIST_P256: (ec.SECP256R1(), hashes.SHA256()),
    its.Algorithm.BRAINPOOL_P256: (ec.BrainpoolP256R1(), hashes.SHA256()),
    its.Algorithm.BRAINPOOL_P384: (ec.BrainpoolP384R1(), hashes.SHA384()),
    its.Algorithm.NIST_P384: (ec.SECP384R1(), hashes.SHA384()),
}
_SUFFIXES = (".oer", ".coer", ".cert")
_MAX_FILE_BYTES = 2**24  # the largest post-quantum key takes under 3 MB
_MAX_CHAIN = 8


class Failed(StrEnum):
    """Why a message is not what it claims to be."""

    SIGNATURE = "the signature is wrong"
    CERTIFICATE = "the certificate is not one that its issuer signed, or could"
    POST_QUANTUM = "the post-quantum signature, proof, key or tag is wrong"


class Unchecked(StrEnum):
    """Why it is not known whether a message's signatures hold."""

    UNKNOWN_SIGNER = "the signer's certificate is nowhere in the capture"
    SELF_SIGNED = "the message names no certificate"
    IMPLICIT = (
        "the certificate is implicit, and its key needs its CA's certificate, which is missing"
    )
    ALGORITHM = "the scheme or algorithm is not one that inspect can check"
    VERSION_2 = "inspect does not check signatures of security version 2"
    INCOMPLETE = "fragments of the message are missing"
    NO_CREDENTIAL = "the sender's post-quantum credential is not whole in the capture"
    LATE_TAG = "the tag came after its key was public, so anyone could have made it"
    NO_KEY = "there is only a tag, and its key is not in the capture"


class Untrusted(StrEnum):
    """Why a message whose signatures all hold is still not trusted."""

    UNKNOWN_CA = "the certificate leads to no CA that was given, so anyone could have made it"
    VALIDITY = "it was made outside the validity of its certificate or its CA's"
    PERMISSION = "the certificate does not permit this service"
    NO_CA_KEY = "the CA's post-quantum key was not given"
    NO_KEY = "its tag's key is not in the capture, so it rests on ECDSA alone"


Finding = Failed | Unchecked | Untrusted | None
"""None if nothing is amiss."""


class Certificate:
    def __init__(self, fields: Dot2Certificate) -> None:
        self.fields, self.hash = fields, fields.hash
        self.digest = self.hash[-its.HASHED_ID8_BYTES :]
        self.key = fields.key  # an implicit one has none until its issuer is found

    @property
    def on_curve(self) -> bool:
        return self.key is not None and self.key[0] in _CURVES

    def check(
        self, signed: bytes, signature: tuple[int, bytes] | None, self_signed: bool = False
    ) -> Failed | Unchecked | None:
        """IEEE 1609.2, 5.3.1: the signature is on H(signed) | H(the signer's certificate)."""
        if (key := self.key) is None:
            return Unchecked.IMPLICIT
        if signature is None or signature[0] != key[0]:
            return Failed.SIGNATURE
        function = _CURVES[key[0]][1].name if self.on_curve else "sha256"
        signer_hash = hashlib.new(function).digest() if self_signed else self.hash
        covered = hashlib.new(function, signed).digest() + signer_hash
        if self.on_curve:
            return None if _ecdsa_holds(key, covered, signature[1]) else Failed.SIGNATURE
        if key[0] == its.Algorithm.SM2 or not post_quantum_algorithms(key[1]):
            return Unchecked.ALGORITHM
        return None if post_quantum_holds(key[1], covered, signature[1]) else Failed.SIGNATURE

    def covers(self, start_us: int, end_us: int) -> bool:
        return self.fields.start_us <= start_us and end_us <= self.fields.end_us


class CertificateStore:
    """Every certificate that is known, by its digest. Only those of `ca_paths` are trusted."""

    def __init__(self, ca_paths: Iterable[Path]) -> None:
        self.known: dict[bytes, Certificate] = {}
        self.authorities: dict[bytes | None, AuthorityPolicy | None] = {}
        for fields, policy in _read_authorities(ca_paths):
            self.authorities[self.add(fields).digest] = policy

    def add(self, fields: Dot2Certificate) -> Certificate:
        certificate = Certificate(fields)
        return self.known.setdefault(certificate.digest, certificate)

    def reconstruct_key(self, certificate: Certificate) -> None:
        """Give an implicit certificate its key, if its issuer is known and has one on P-256."""
        fields = certificate.fields
        point, issuer = fields.reconstruction_value, self.known.get(fields.issuer or b"")
        if point and issuer and issuer.key and issuer.key[0] == its.Algorithm.NIST_P256:
            hashed = its.implicit_hash(fields.to_be_signed, issuer.hash)
            # A point that is off the curve gives no key, and so no signature holds.
            key = ecqv.public_point(hashed, point, issuer.key[1]) or b""
            certificate.key = (its.Algorithm.NIST_P256, key)

    def check_chain(self, certificate: Certificate, depth: int = 0) -> Finding:
        fields = certificate.fields
        issuer = self.known.get(fields.issuer or certificate.digest)
        self_signed = issuer is certificate
        # An implicit one has no signature. A message that holds under its key vouches for it.
        if (
            issuer
            and not (fields.reconstruction_value and certificate.key)
            and (finding := issuer.check(fields.to_be_signed, fields.signature, self_signed))
        ):
            return Failed.CERTIFICATE if isinstance(finding, Failed) else finding
        if certificate.digest in self.authorities:
            return None
        if issuer is None or self_signed or depth == _MAX_CHAIN:
            return Untrusted.UNKNOWN_CA
        if not issuer.fields.may_issue:
            return Failed.CERTIFICATE
        is_within = issuer.covers(fields.start_us, fields.end_us)
        return self.check_chain(issuer, depth + 1) or (None if is_within else Untrusted.VALIDITY)


def _read_authorities(
    paths: Iterable[Path],
) -> Iterator[tuple[Dot2Certificate, AuthorityPolicy | None]]:
    for path in paths:
        try:
            files = [path]
            if path.is_dir():
                files = sorted(file for file in path.iterdir() if file.suffix.lower() in _SUFFIXES)
            for path in files:
                fields, policy = Dot2Certificate(_contents(path)), None
                if (path := path.with_suffix(".json")).exists():
                    policy = msgspec.json.decode(_contents(path), type=AuthorityPolicy)
                yield fields, policy
        except (OSError, ValueError, msgspec.DecodeError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(f"Cannot read the CA's file {path}: {reason}.") from error


def _contents(path: Path) -> bytes:
    if path.stat().st_size > _MAX_FILE_BYTES or not path.is_file():
        raise ValueError("it must be a regular file of at most 16 MiB")
    return path.read_bytes()


@lru_cache(1024)
def _curve_key(algorithm: int, point: bytes) -> ec.EllipticCurvePublicKey:
    return ec.EllipticCurvePublicKey.from_encoded_point(_CURVES[algorithm][0], point)


def _ecdsa_holds(key: tuple[int, bytes], covered: bytes, signature: bytes) -> bool:
    half = len(signature) // 2
    r, s = int.from_bytes(signature[:half]), int.from_bytes(signature[half:])
    try:
        _curve_key(*key).verify(
            utils.encode_dss_signature(r, s), covered, ec.ECDSA(_CURVES[key[0]][1])
        )
    except (InvalidSignature, ValueError):  # the latter for a point that is off the curve
        return False
    return True


def post_quantum_algorithms(key: bytes | None = None) -> list[crypto.Algorithm]:
    """Those that really run, and that `key` could be of: nothing on air names the algorithm."""
    return [
        each
        for each in crypto.algorithms()
        if each.kind == "signature" and each.level and each.implementation
        if key is None or each.public_key_bytes == len(key)
    ]


def post_quantum_holds(key: bytes, covered: bytes, signature: bytes) -> bool:
    return any(
        crypto.signature(each.name).verify(key, covered, signature)
        for each in post_quantum_algorithms(key)
    )
