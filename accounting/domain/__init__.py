"""What every stage shares: jobs as logged and as attributed, periods and columns. No Django."""
