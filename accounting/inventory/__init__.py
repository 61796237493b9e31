"""What a batch system says about its own nodes."""
