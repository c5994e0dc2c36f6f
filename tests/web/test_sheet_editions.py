from pathlib import Path

from playwright.sync_api import expect
from support import FIXTURES, run

OLD = FIXTURES / "edition-1"
OWN = ("--course", OLD / "course")


def test_a_sheet_takes_letters_only_from_a_file_of_its_own_edition(visit):
    run("sheet", "primes", "--variant", 7, "--out", "s", *OWN)
    page = visit(Path("s/sheet.html").resolve().as_uri())
    page.locator("#file").set_input_files(OLD / "key.txt")
    expect(page.locator("#progress")).to_contain_text("but for primes.which")
    expect(page.locator("#progress")).to_contain_text("2 of 3 answered")
    Path("key.txt").write_text(run("key", "primes", "--variant", 7, *OWN).stdout, "utf-8")
    page.locator("#file").set_input_files("key.txt")
    expect(page.locator("#progress")).to_contain_text("Loaded. 3 of 3 answered")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answer file").click()
    download.value.save_as("saved.txt")
    assert "4 of 4 points" in run("grade", "saved.txt", *OWN).stdout
