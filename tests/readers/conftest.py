from functools import partial

import pytest
from exports import read_in


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes as a file, and reads it with these changes to the settings."""
    return partial(read_in, tmp_path)
