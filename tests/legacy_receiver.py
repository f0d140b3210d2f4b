"""A receiver of the standards alone, with none of our code: tshark, pycrate and OpenSSL."""

import copy
import hashlib
import shutil
import subprocess

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from pycrate_asn1dir.ITS_IEEE1609_2 import Ieee1609Dot2


def tshark(path, *fields):
    """For each frame, the first value of each field."""
    if not shutil.which("tshark"):
        pytest.skip("needs tshark: run scripts/system-packages test")
    options = [word for field in fields for word in ("-e", field)]
    command = ["tshark", "-n", "-r", path, "-T", "fields", "-E", "occurrence=f", *options]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [dict(zip(fields, line.split("\t"), strict=True)) for line in lines]


def frames_of(pcapng):
    """The bytes of each enhanced packet block."""
    at = 0
    while at < len(pcapng):
        kind, length, captured = (
            int.from_bytes(pcapng[at + n : at + n + 4], "little") for n in (0, 4, 20)
        )
        if kind == 6:
            yield pcapng[at + 28 : at + 28 + captured]
        at += length


def _decoded(kind, data):
    kind.from_coer(data)
    return copy.deepcopy(kind.get_val())


def _hash(data):
    return hashlib.sha256(data).digest()


def _sum(one, other, prime=2**256 - 2**224 + 2**192 + 2**96 - 1):
    """On P-256. Python's binding to OpenSSL adds no points."""
    (x, y), (u, v) = one, other
    rise, run = (3 * x * x - 3, 2 * y) if one == other else (v - y, u - x)
    slope = rise * pow(run, -1, prime)
    third = (slope * slope - x - u) % prime
    return third, (slope * (x - third) - y) % prime


def _point(certificate, issuer=None):
    fields = _decoded(Ieee1609Dot2.Certificate, certificate)["toBeSigned"]
    kind, value = fields["verifyKeyIndicator"]
    form, x = value[1] if kind == "verificationKey" else value
    encoded = bytes([2 + int(form[-1])]) + x
    numbers = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), encoded).public_numbers()
    point = numbers.x, numbers.y
    if kind == "verificationKey":
        return point
    hashed = _hash(_hash(Ieee1609Dot2.ToBeSignedCertificate.to_coer(fields)) + _hash(issuer))
    key = _point(issuer)
    for bit in reversed(f"{int.from_bytes(hashed):b}"):
        key, point = _sum(key, point) if bit == "1" else key, _sum(point, point)
    return key


def _holds(signature, signed, certificate, key_of=None, issuer=None):
    point = _point(key_of or certificate, issuer)
    key = ec.EllipticCurvePublicNumbers(*point, ec.SECP256R1()).public_key()
    r, s = signature[1]["rSig"][1], signature[1]["sSig"]
    encoded = utils.encode_dss_signature(int.from_bytes(r), int.from_bytes(s))
    try:
        key.verify(encoded, _hash(signed) + _hash(certificate), ec.ECDSA(hashes.SHA256()))
    except InvalidSignature:
        return False
    return True


class LegacyReceiver:
    def __init__(self, root, *authorities):
        assert self._is_signed(_decoded(Ieee1609Dot2.Certificate, root), b"", root)
        self._trusted = {_hash(root)[-8:]: root}
        self._issuers = {}
        for authority in authorities:
            assert self._learn(_decoded(Ieee1609Dot2.Certificate, authority))

    @staticmethod
    def _is_signed(certificate, issuer, key_of=None):
        fields = Ieee1609Dot2.ToBeSignedCertificate.to_coer(certificate["toBeSigned"])
        return _holds(certificate["signature"], fields, issuer, key_of)

    def _learn(self, certificate):
        """Its digest, if a trusted issuer signed it, or it is implicit and names one."""
        encoded = Ieee1609Dot2.Certificate.to_coer(certificate)
        digest, issuer = _hash(encoded)[-8:], self._trusted.get(certificate["issuer"][1])
        implicit = certificate["type"] == "implicit"
        if digest in self._trusted or (
            issuer and (implicit or self._is_signed(certificate, issuer))
        ):
            self._trusted[digest], self._issuers[encoded] = encoded, issuer
            return digest
        return None

    def verify(self, data):
        """None for IEEE 1609.2 data that is unsigned."""
        kind, message = _decoded(Ieee1609Dot2.Ieee1609Dot2Data, data)["content"]
        if kind != "signedData":
            return None
        form, signer = message["signer"]
        certificate = self._trusted.get(signer if form == "digest" else self._learn(signer[0]))
        # What lies between the first three bytes and the signer is signed as it arrived.
        after = Ieee1609Dot2.SignerIdentifier.to_coer(message["signer"])
        signed = data[3 : data.rindex(after)]
        issuer = self._issuers.get(certificate)
        return bool(certificate) and _holds(message["signature"], signed, certificate, None, issuer)
