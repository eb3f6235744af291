"""Prefect flows, schedules and retries."""
