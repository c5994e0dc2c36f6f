"""A solver that is corrected while the site runs. In `sums`, the parts are worth 1 and 3."""

import pytest
from support import TERMS, edit, standing


@pytest.mark.parametrize("faulty", ["sums.py", "offset.py"])
def test_a_regrade_and_later_hand_ins_use_the_corrected_code(course, issued, start, faulty):
    solvers = course / "solutions"
    edit(solvers / "sums.py", "else given.a + given.b", "else given.a + given.b + OFFSET")
    with (solvers / "sums.py").open("a") as file:
        file.write("\nfrom .offset import OFFSET\n")
    (solvers / "offset.py").write_text("OFFSET = 1000\n")
    issued(terms=TERMS)
    site = start()
    zoe, bo, ida = site.student("007"), site.student("s_2"), site.instructor()
    zoe.hand_in(total=zoe.total)
    site.follow()
    assert standing("007") == ("final", "0")

    edit(solvers / faulty, *{"sums.py": (" + OFFSET", ""), "offset.py": ("1000", "0")}[faulty])
    ida.open("/doubts")
    ida.submit("/doubts/regrade")
    bo.hand_in(total=bo.total)
    site.follow()
    assert [standing("007"), standing("s_2")] == [("final", "1")] * 2
