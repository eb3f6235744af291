"""Remedies as the app gives them, where the usual words would have someone type a setting."""


def in_app_words(text: str) -> str:
    return text
