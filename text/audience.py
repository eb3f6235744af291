"""Wording for managers, who do not edit the settings."""

import re

from itsc.schemas.settings import Settings

# Settings are typed alike in every language: [xpert], [[cad]], pool_size = 3.
_SETTING = re.compile(rf"\[({'|'.join(Settings.model_fields)})[\].]|\b[a-z_]{{3,}} = ")
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) +")


def without_settings(text: str) -> str:
    """The sentences that name no setting."""
    return " ".join(each for each in _BETWEEN_SENTENCES.split(text) if not _SETTING.search(each))
