"""Numbers that the standards assign, and a few unassigned ones that we use."""

from enum import IntEnum

from msgspec import Struct

from pqv2x._native import sha256

GEONETWORKING = 0x8947  # EtherTypes
WSMP = 0x88DC

# ETSI TS 103 248
CAM_PORT = 2001
DENM_PORT = 2002
# ETSI TS 102 965 and IEEE 1609.12
BSM_PSID = 32
CAM_PSID = 36
DENM_PSID = 37
# Unassigned. rust/its/src/packet.rs has them too.
OWN_PORT = 60_000
OWN_PSID = 16_000

# IEEE 1609.2 counts time from 2004, and has had five leap seconds since.
EPOCH_UNIX_US = (1_072_915_200 - 5) * 1_000_000

HASHED_ID8_BYTES = 8  # IEEE 1609.2's name for a certificate's digest: the end of its hash

GEONETWORKING_BYTES = 1398  # from BTP's header on, before security: EN 302 636-4-1, itsGnMaxSduSize
WSMP_BYTES = 1400  # with its header: IEEE 1609.3's default WsmMaxLength
FRAME_BYTES = 2304 - 8  # IEEE 802.11's largest MSDU, less LLC and SNAP


def implicit_hash(to_be_signed: bytes, issuer_hash: bytes) -> bytes:
    """An implicit certificate's hash in IEEE 1609.2. Unlike SEC 4's, it keeps all 256 bits."""
    return sha256(sha256(to_be_signed) + issuer_hash)


class Algorithm(IntEnum):
    """The alternatives of IEEE 1609.2's `PublicVerificationKey` and `Signature`."""

    NIST_P256 = 0
    BRAINPOOL_P256 = 1
    BRAINPOOL_P384 = 2
    NIST_P384 = 3
    SM2 = 4
    FN_DSA_512 = 5  # from Vanetza's experimental profile, in no standard
    OWN = 62  # ours: whatever `security.signature` names


class Record(IntEnum):
    """The types of record in our extension. No standard has any of them."""

    FIELDS = 1  # what the scheme adds to a message
    PQ_KEY = 2  # these two complete the ticket that they travel with
    PQ_CERTIFICATION = 3
    BODY = 4  # a message that has no standard form
    CONTINUED = 5  # the SHA-256 of what later packets hold of the extension, then its start
    FRAGMENT = 6  # message, index and count, 2 B each, then the bytes
    # Of the signer's certificate. Its number, their count and the shares needed, 1 B each; 1 if its
    # bytes are to follow those of the message's own ticket, or else 0; then the bytes.
    PART = 7


class AuthorityPolicy(Struct, frozen=True):
    """What receivers know of one of our AAs beyond its certificate: `aa.json` beside `aa.oer`."""

    scheme: str = ""
    post_quantum_key: bytes = b""
