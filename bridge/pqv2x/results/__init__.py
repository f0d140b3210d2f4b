"""The result folder: how runs are stored in it, and read back."""
