#set document(title: {{ string(assignment.title) }})
#set page(paper: "a4", margin: 2cm, numbering: "1 / 1",
  header: text(size: 8.5pt)[#{{ string(who or "Name: ______________________") }} #h(1fr) #{{ string("variant " ~ variant.name) }}])
#set text(size: 10.5pt)
#set table(stroke: 0.4pt + luma(150))
#show heading: set block(above: 1.5em, below: 0.9em)

#text(size: 17pt, weight: "bold", {{ string(assignment.title ~ (": key" if with_key else "")) }})

{% for question in questions %}
= #{{ string(loop.index ~ ". " ~ question.title) }}

{{ typst(question.statement) }}

{% for part in question.parts %}
#block(breakable: false, above: 1.3em, width: 100%)[
#strong({{ string(part.number) }}) #h(0.5em) #text(size: 8pt, raw({{ string(part.id) }})) #h(1fr) #text(size: 8.5pt, "{{ part.points|points }} {{ "bonus " if part.is_bonus }}pt")

{{ typst(part.prompt if part.widget == "grid" else part.ask) }}

{% if with_key %}
#block(fill: luma(244), inset: 8pt, width: 100%)[{{ typst(part.solution) }}

{{ typst.figure(part.drawing) }}

{{ typst(part.answer) }}]
{% elif part.to_match %}
#table(columns: (1.6cm,) * {{ [part.to_match|length, 10]|min }}, rows: 1.2cm, inset: 3pt,
{% for label in part.to_match %}strong({{ string(label) }}), {% endfor %}

)
#text(size: 8pt, fill: luma(90), {{ string(part.how) }})
{% elif part.table %}
{% set rows, columns = part.table.rows, part.table.columns %}
#table(columns: ({{ "auto, " if rows }}{{ ("%s, "|format("1fr" if part.table.width > 5 else "2.6cm")) * part.table.width }}), align: center + horizon, inset: (x: 5pt, y: 8pt),
{% for label in ([""] if rows and columns else []) + columns %}strong({{ string(label) }}), {% endfor %}

{% for row in part.table.fixed %}
{% if rows %}strong({{ string(rows[loop.index0]) }}), {% endif %}{% for cell in row %}{{ "table.cell(fill: luma(225))[]" if cell == "" else string(cell or " ") }}, {% endfor %}

{% endfor %}
)
#text(size: 8pt, fill: luma(90), {{ string(part.how) }})
{% else %}
#block(stroke: 0.4pt + luma(150), inset: 5pt, width: 100%, height: {{ "1.3cm" if part.widget not in ("box", "tree") else "3cm" if part.by_person else "5cm" }},
  text(size: 8pt, fill: luma(90), {{ string(part.how) }}))
{% endif %}
]
{% endfor %}

#text(size: 8pt, fill: luma(90), {{ string(question.source) }})
{% endfor %}
