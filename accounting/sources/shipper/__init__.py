"""The shipper, which sends logs from another host, and the portal's side of it."""
