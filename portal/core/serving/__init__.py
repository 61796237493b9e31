"""What `serve` runs: the `parts` of a portal, and the `supervisor` that keeps them up."""
