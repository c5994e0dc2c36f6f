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
#strong(raw({{ string(part.id) }})) #h(1fr) #text(size: 8.5pt, "{{ part.points|points }} pt")

{{ typst(part.ask) }}

{% if with_key %}
#block(fill: luma(244), inset: 8pt, width: 100%)[{{ typst(part.solution) }}

{{ typst(part.answer) }}]
{% else %}
#block(stroke: 0.4pt + luma(150), inset: 5pt, width: 100%, height: {{ "3cm" if part.widget == "box" else "1.3cm" }},
  text(size: 8pt, fill: luma(90), {{ string(part.how) }}))
{% endif %}
]
{% endfor %}

#text(size: 8pt, fill: luma(90), {{ string(question.source) }})
{% endfor %}
