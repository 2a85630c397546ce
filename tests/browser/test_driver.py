"""The code that drives JupyterLab fails with a reason where it could wait for ever."""

import pytest
from playwright.sync_api import Error


def test_a_cell_that_does_not_end_is_reported_with_the_kernels_state(lab):
    lab.open_unrun("")
    with pytest.raises(Error, match=r"No answer to .*sleep.*kernel: busy, connected; dialog: none"):
        lab.python("import time; time.sleep(8)", seconds=4)
