"""Work on a single study file, with no store and no settings."""
