"""A comparison with today in words and tables, for the terminal and the page alike."""
