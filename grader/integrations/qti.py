"""QTI 1.2 for Canvas. Groups draw independently, so each question is one part that stands alone."""

import html
from fractions import Fraction
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.integrations import qti_blanks, quiz
from grader.integrations.base import Export, Options, zipped
from grader.kinds.quiz_fields import Band, Blanks, Pick, QuizField, Ticks
from grader.markup import escape, to_foreign_html
from grader.rendering.assets import REFERENCE
from grader.rendering.views import PartView

# Canvas may keep only four decimals, so a narrower band is asked for in larger units.
_NARROWEST = Fraction(5, 10_000)
_RESPONSE = "response1"


def export(name: str, options: Options) -> Export:
    made = quiz.build(name, options, qti_blanks.obstacle)
    ident, title = (
        "grader_" + "".join(c if c.isascii() and c.isalnum() else "_" for c in made.assignment.name),
        made.assignment.title,
    )
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    section = SubElement(SubElement(root, "assessment", ident=ident, title=title), "section", ident="root_section")
    for bank in made.banks:
        groups = {part: [part] for part in bank.automatic} | ({"essay": list(bank.essays)} if bank.essays else {})
        for at, (label, asked) in enumerate(groups.items()):
            group_id = f"{ident}_{bank.name}_{at}"
            group = SubElement(section, "section", ident=group_id, title=f"{bank.name}.{label}")
            selection = _nested(group, "selection_ordering", "selection")
            SubElement(selection, "selection_number").text = "1"
            _nested(selection, "selection_extension", "points_per_item").text = quiz.decimal(
                quiz.worth(bank.items[0].view, asked)
            )
            for n, variant in enumerate(bank.items, 1):
                item = SubElement(group, "item", ident=f"{group_id}_v{n}", title=f"{bank.name}.{label} v{n}")
                _fill(item, variant, asked, asked[0] in bank.essays, made.level)
    assets = {name: data for bank in made.banks for item in bank.items for name, data in item.assets.items()}
    used: dict[str, bytes] = {}
    for text in root.iter("mattext"):
        used |= {f"files/{name}": assets[name] for name in REFERENCE.findall(text.text or "")}
        text.text = REFERENCE.sub(r"%24IMS-CC-FILEBASE%24/files/\1", text.text or "")
    files = {
        "imsmanifest.xml": _manifest(ident, list(used)),
        f"{ident}/{ident}.xml": root,
        f"{ident}/assessment_meta.xml": _meta(ident, title, sum(made.assignment.points.values(), Fraction(0))),
    }
    for tree in files.values():
        indent(tree)
    package = zipped({path: tostring(tree, "utf-8", xml_declaration=True) for path, tree in files.items()} | used)
    lost = "named mistakes (Canvas would give their values full credit), and answers typed as fractions or arithmetic"
    return Export({f"{made.assignment.name}-qti.zip": package}, made.notes(lost))


def _nested(parent: Element, *tags: str) -> Element:
    for tag in tags:
        parent = SubElement(parent, tag)
    return parent


def _material(parent: Element, markdown: str) -> None:
    def maths(latex: str, display: bool) -> str:
        text, source = html.escape(latex), f"/equation_images/{quote(latex, safe='')}"
        image = f'<img class="equation_image" src="{source}" alt="LaTeX: {text}" data-equation-content="{text}">'
        return f"<br>{image}<br>" if display else image

    SubElement(SubElement(parent, "material"), "mattext", texttype="text/html").text = to_foreign_html(markdown, maths)


def _question_type(right: QuizField | None) -> str:
    if isinstance(right, Blanks):
        return qti_blanks.question_type(right)
    return {Band: "numerical", Pick: "multiple_choice", Ticks: "multiple_answers"}[type(right)] if right else "essay"


def _fill(item: Element, variant: quiz.Item, asked: list[str], is_essay: bool, level: str) -> None:
    view, right = variant.view, None if is_essay else variant.fields[asked[0]].right
    part = next(part for part in view.parts if part.name == asked[0])
    kind = _question_type(right)
    metadata = _nested(item, "itemmetadata", "qtimetadata")
    for label, entry in {
        "question_type": f"{kind}_question",
        "points_possible": quiz.decimal(quiz.worth(view, asked)),
    }.items():
        field = SubElement(metadata, "qtimetadatafield")
        SubElement(field, "fieldlabel").text, SubElement(field, "fieldentry").text = label, entry
    presentation, processing = SubElement(item, "presentation"), SubElement(item, "resprocessing")
    SubElement(
        SubElement(processing, "outcomes"), "decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"
    )
    factor = _factor(right) if isinstance(right, Band) else 1

    def after(part: PartView) -> str:
        if isinstance(right, Blanks):
            return qti_blanks.text(right)
        scaled = f" Multiply your answer by {factor} before you type it." if factor > 1 else ""
        return quiz.essay_instruction(part) if is_essay else variant.fields[part.name].instruction + scaled

    _material(presentation, "\n\n".join(quiz.question_text(variant, asked, after)))
    if level == "solutions":
        _feedback(item, processing, "general_fb", quiz.solutions(view, asked))
    if right is None:
        _blank(presentation)
        SubElement(SubElement(SubElement(processing, "respcondition", {"continue": "No"}), "conditionvar"), "other")
        return
    if isinstance(right, Blanks):
        qti_blanks.add_blanks(presentation, processing, right)
    else:
        condition = SubElement(processing, "respcondition", {"continue": "No"})
        if isinstance(right, Band):
            _blank(presentation, fibtype="Decimal")
            _band(SubElement(condition, "conditionvar"), right, factor)
        elif isinstance(right, Pick | Ticks):
            _choices(presentation, SubElement(condition, "conditionvar"), right)
        SubElement(condition, "setvar", action="Set", varname="SCORE").text = "100"
    if level != "marks" and part.hint:
        _feedback(item, processing, "general_incorrect_fb", part.hint)


def _feedback(item: Element, processing: Element, ident: str, markdown: str) -> None:
    condition = SubElement(processing, "respcondition", {"continue": "Yes"})
    _nested(condition, "conditionvar", "other")
    SubElement(condition, "displayfeedback", feedbacktype="Response", linkrefid=ident)
    _material(SubElement(SubElement(item, "itemfeedback", ident=ident), "flow_mat"), markdown)


def _blank(presentation: Element, **kind: str) -> None:
    response = SubElement(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    SubElement(SubElement(response, "render_fib", kind), "response_label", ident="answer1")


def _factor(band: Band) -> int:
    size, factor = band.margin or abs(band.centre), 1
    while 0 < size * factor < _NARROWEST:
        factor *= 1000
    return factor


def _band(condition: Element, band: Band, factor: int) -> None:
    centre, margin = band.centre * factor, band.margin * factor
    either = SubElement(condition, "or")
    SubElement(either, "varequal", respident=_RESPONSE).text = quiz.decimal(centre)
    both = SubElement(either, "and")
    SubElement(both, "vargte", respident=_RESPONSE).text = quiz.decimal(centre - margin)
    SubElement(both, "varlte", respident=_RESPONSE).text = quiz.decimal(centre + margin)


def _choices(presentation: Element, condition: Element, pick: Pick | Ticks) -> None:
    count = "Single" if isinstance(pick, Pick) else "Multiple"
    choices = SubElement(SubElement(presentation, "response_lid", ident=_RESPONSE, rcardinality=count), "render_choice")
    for at, option in enumerate(pick.options):
        _material(SubElement(choices, "response_label", ident=f"choice{at}"), escape(option))
    if isinstance(pick, Pick):
        SubElement(condition, "varequal", respident=_RESPONSE).text = f"choice{pick.options.index(pick.right)}"
        return
    every = SubElement(condition, "and")
    for at, option in enumerate(pick.options):
        holder = every if option in pick.right else SubElement(every, "not")
        SubElement(holder, "varequal", respident=_RESPONSE).text = f"choice{at}"


def _manifest(ident: str, files: list[str]) -> Element:
    manifest = Element(
        "manifest", identifier=f"{ident}_manifest", xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    )
    metadata = SubElement(manifest, "metadata")
    SubElement(metadata, "schema").text, SubElement(metadata, "schemaversion").text = "IMS Content", "1.1.3"
    SubElement(manifest, "organizations")
    resources, meta = SubElement(manifest, "resources"), f"{ident}/assessment_meta.xml"
    questions = SubElement(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    SubElement(questions, "file", href=f"{ident}/{ident}.xml")
    SubElement(questions, "dependency", identifierref=f"{ident}_meta")
    kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    SubElement(SubElement(resources, "resource", identifier=f"{ident}_meta", type=kind, href=meta), "file", href=meta)
    for at, path in enumerate(files):
        resource = SubElement(resources, "resource", identifier=f"{ident}_file{at}", type="webcontent", href=path)
        SubElement(resource, "file", href=path)
    return manifest


def _meta(ident: str, title: str, available: Fraction) -> Element:
    meta = Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    fields = {
        "title": title,
        "quiz_type": "assignment",
        "points_possible": quiz.decimal(available),
        "allowed_attempts": "1",
    }
    for tag, text in fields.items():
        SubElement(meta, tag).text = text
    return meta
