"""Which code does the cryptography."""

import tomllib

from pqv2x import _native
from pqv2x.crypto import liboqs

_CRATES = (
    "aws-lc-sys",
    "bulletproofs",
    "curve25519-dalek",
    "faest",
    "reed-solomon-erasure",
    "rfc6979",
)


def versions() -> dict[str, str]:
    """Each library's version, for manifests and measured profiles."""
    from importlib.metadata import version

    from cryptography.hazmat.backends.openssl import backend

    locked = tomllib.loads(_native.CARGO_LOCK)["package"]
    return {
        "liboqs": liboqs.version(),
        "liboqs-python": version("liboqs-python"),
        "cryptography": version("cryptography"),
        "openssl": backend.openssl_version_text().split()[1],
    } | {crate["name"]: crate["version"] for crate in locked if crate["name"] in _CRATES}
