"""Row contracts, settings, vocabularies and quality expectations."""
