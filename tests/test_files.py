import sys

import pytest

from grader.errors import GraderError
from grader.files import write_atomically


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can spell any name")
def test_a_name_that_the_locale_cannot_spell_names_the_fix(tmp_path):
    with pytest.raises(GraderError, match="PYTHONUTF8=1"):
        write_atomically(tmp_path / "\ud800.html", "")
    assert list(tmp_path.iterdir()) == []
