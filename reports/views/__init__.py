"""View models: what a report shows, whichever format lays it out."""
