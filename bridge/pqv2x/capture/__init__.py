"""Packet captures: what they hold, whether it is genuine, and how to repeat it in a run."""
