"""Stage 5: summaries that something else published, and the reports that count them with ours."""
