"""A migration in words, tables and a figure, for the terminal and the page alike."""
