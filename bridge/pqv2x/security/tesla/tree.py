"""A Merkle tree over a chain's checkpoints, which spares a newcomer the walk to the first key."""

from collections.abc import Callable

from pqv2x.crypto.hashes import sha256

Hash = Callable[[bytes], bytes]


class CheckpointTree:
    """Node 1 is the root, and node n has the children 2n and 2n + 1. The leaves come last."""

    NODE_BYTES = 16

    def __init__(self, salt: bytes, values: list[bytes]) -> None:
        """There must be 2, 4, 8 or up to 128 values."""
        self._leaves = leaves = len(values)
        nodes = [b""] * leaves + [_node(b"\2", salt, *leaf) for leaf in enumerate(values)]
        for number in reversed(range(1, leaves)):
            nodes[number] = _node(b"\3", salt, number, nodes[2 * number] + nodes[2 * number + 1])
        self._nodes = nodes
        self.root = nodes[1]

    def path(self, leaf: int) -> bytes:
        """The siblings, from the leaf's up."""
        levels = range(self._leaves.bit_length() - 1)
        return b"".join([self._nodes[(self._leaves + leaf) >> level ^ 1] for level in levels])

    @classmethod
    def climb(cls, salt: bytes, leaf: int, value: bytes, path: bytes, hash: Hash = sha256) -> bytes:
        """The root that this leaf and path lead to. The caller checks the path's length."""
        number = 2 ** (len(path) // cls.NODE_BYTES) + leaf
        node = _node(b"\2", salt, leaf, value, hash)
        for at in range(0, len(path), cls.NODE_BYTES):
            sibling = path[at : at + cls.NODE_BYTES]
            children = sibling + node if number % 2 else node + sibling
            number //= 2
            node = _node(b"\3", salt, number, children, hash)
        return node


def _node(kind: bytes, salt: bytes, number: int, content: bytes, hash: Hash = sha256) -> bytes:
    return hash(kind + salt + bytes([number]) + content)[: CheckpointTree.NODE_BYTES]
