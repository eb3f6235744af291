"""Methods that judge a score, a chosen threshold or the reference test."""
