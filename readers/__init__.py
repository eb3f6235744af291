"""Files to typed, validated rows and problems."""
