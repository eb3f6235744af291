"""Downloads from other systems, and counts for DHIS2. `transport` alone uses the network."""
