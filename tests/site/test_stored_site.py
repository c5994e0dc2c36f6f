"""The drafts and links that earlier releases stored. The people in them are made up."""

import shutil

from support import FIXTURES

from grader.classes.service import Role


def test_format_1_keeps_its_links_drafts_and_receipts(start):
    shutil.copytree(FIXTURES / "site-format-1", "class")
    site = start()
    ann, bo = site.student("s1"), site.student("s2")
    assert (ann.account.link, bo.account.link) == (
        "4108823b5a7083b654df0250c5b9c85c",
        "fb88afdc14c6485c3e5c6637d210af0c",
    )
    marker = site.accounts.with_link("d2f54f6902ae32cd023659d9dfa93adf")
    assert (marker.name, marker.role, marker.sections) == ("Mo", Role.MARKER, ("A",))
    assert "bayes.prior1/7" in ann.open("/receipt/1")
    assert bo.send("/draft", variant=bo.variant)["draft"]["bayes.prior"]["text"] == "λ = 2/9"
