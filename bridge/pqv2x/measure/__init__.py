"""What a run measured: its row of runs.csv, whether it was steady, and its notices."""
