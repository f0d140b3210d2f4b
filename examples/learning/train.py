"""Learns which scheme serves the fleet best, from what one vehicle sees, and writes tree.json.

    python examples/learning/train.py

Each road is driven once with each scheme. Every observation made on that road is then labelled with
the three returns, and a small regression tree learns to predict them. learned.py picks the scheme
with the highest prediction. This is one round of policy iteration by rollouts, so it needs dozens
of episodes where a policy gradient would need thousands. It cannot learn to mix schemes on purpose.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from pqv2x.learning import Outcomes, SchemeChoice, delivery_and_protection
from sklearn.tree import DecisionTreeRegressor

SETTINGS = {
    "duration": 8,
    "verdict.warmup": 3,
    "security.signature": "Falcon-padded-512",
    "security.backend": "modelled",
}
VEHICLES = (4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 352)


def rollout(env: SchemeChoice, seed: int, vehicles: int, action: int) -> tuple[list, float]:
    """What the vehicles saw while all of them took one action, and the return."""
    seen, _ = env.reset(seed=seed, options={"traffic.vehicles": vehicles})
    observations, total, over = [], 0.0, False
    while not over:
        observations.append(seen)
        seen, reward, _, over, _ = env.step(action)
        total += reward
    return observations, total


def train(
    out: Path,
    densities: tuple[int, ...] = VEHICLES,
    reward: Callable[[Outcomes], float] = delivery_and_protection,
) -> None:
    inputs, targets, weights = [], [], []
    with SchemeChoice("free-space", SETTINGS, reward=reward) as env:
        for seed, vehicles in enumerate(densities, start=1000):
            rollouts = [rollout(env, seed, vehicles, n) for n in range(len(env.schemes))]
            returns = np.array([total for _, total in rollouts])
            print(vehicles, "vehicles:", *map("{} {:.2f}".format, env.schemes, returns))
            for observations, _ in rollouts:
                inputs += observations
                targets += [returns - returns.max()] * len(observations)
                weights += [1 / vehicles] * len(observations)  # each road counts the same
    model = DecisionTreeRegressor(max_leaf_nodes=12, random_state=0)
    tree = model.fit(inputs, targets, sample_weight=weights).tree_

    def described(node: int) -> dict | str:
        if tree.children_left[node] < 0:
            return env.schemes[tree.value[node].argmax()]
        below, above = described(tree.children_left[node]), described(tree.children_right[node])
        split = {"feature": int(tree.feature[node]), "limit": round(tree.threshold[node], 6)}
        return below if below == above else split | {"below": below, "above": above}

    out.write_text(json.dumps({"schemes": env.schemes, "tree": described(0)}, indent=1) + "\n")


if __name__ == "__main__":
    train(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("tree.json"))
