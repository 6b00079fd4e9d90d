import logging

import pytest


@pytest.fixture(autouse=True)
def nothing_unexpected(caplog):
    """A job's unexpected error is shown and logged, not raised, so look in the log."""
    yield
    for record in caplog.get_records("call"):
        if record.levelno >= logging.ERROR:
            raise record.exc_info[1]
