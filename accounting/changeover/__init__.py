"""The beginning and the end of publishing: a site's change-over, and retiring a CE."""
