"""What is asked of the summaries: the usage report, and the work that meets pledges."""
