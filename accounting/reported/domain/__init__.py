"""Reading reported summaries, and comparing them with ours. It imports no framework."""
