"""Sizes and costs of studies, programmes and trials that have not happened yet."""
