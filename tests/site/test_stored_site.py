"""The drafts and links that earlier releases stored. The people in them are made up."""

import shutil

from support import FIXTURES

from grader.classes.service import Role
from grader.classes.store.drafts import Drafts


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


def test_format_2_keeps_whether_each_edit_counts(tmp_path):
    drafts = Drafts(shutil.copytree(FIXTURES / "site-format-2", tmp_path / "class"))
    (draft,) = (draft for draft in map(drafts.of, drafts.overview()) if draft["bayes.prior"].student == "s2")
    drafts.close()
    kept = {part: (saved.text, saved.counts) for part, saved in draft.items()}
    assert kept == {"bayes.prior": ("λ = 2/9", True), "bayes.likelihood": ("3/8", False)}
