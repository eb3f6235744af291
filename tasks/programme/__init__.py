"""What people do with a programme between runs: start, correct, query and back up."""
