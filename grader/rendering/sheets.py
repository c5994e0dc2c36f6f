"""What a student is given, and the key to it."""

from grader.courses.variant import Variant
from grader.edition import FIRST_EDITION
from grader.rendering.environment import page
from grader.rendering.views import VariantView, view_of


def _data_note(variant: Variant) -> str:
    facts = [f"{name} {check}" for name, check in variant.checks.items()]
    if variant.edition > FIRST_EDITION:
        facts.append(f"edition {variant.edition}")
    return f"# data of variant {variant.name}: {', '.join(facts)}" if facts else ""


def _page(variant: Variant, view: VariantView, template: str, student: str, **context: object) -> str:
    assignment = variant.assignment
    return page(
        assignment.course,
        template,
        assignment=assignment,
        variant=view,
        student=student,
        questions=view.whole().questions,
        due=assignment.terms.due,
        data_note=_data_note(variant),
        known_html=view.html,
        assets=view.assets,
        **context,
    )


def sheet_files(variant: Variant, student: str = "", name: str = "", view: VariantView | None = None) -> dict[str, str]:
    view = view or view_of(variant)
    return {
        "sheet.html": _page(variant, view, "sheet.html", student, name=name),
        "answers.txt": _page(variant, view, "answers.txt", student),
    }


def key_file(variant: Variant, student: str = "", view: VariantView | None = None) -> str:
    return _page(variant, view or view_of(variant), "key.txt", student)
