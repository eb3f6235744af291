"""Whether the scores and the testing are still what the programme says they are."""
