"""The monthly checks of each site."""
