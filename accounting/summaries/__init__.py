"""Stage 3: adding the stored jobs up by day and month, under the site's rules and benchmarks."""
