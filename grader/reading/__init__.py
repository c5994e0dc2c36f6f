"""From typed text to the final answer. Nothing here knows a key.

A value is found in five steps:

1. `dialects` turns LaTeX, Markdown and code into plain lines.
2. `clauses` cuts those into clauses, and tells a remark from a conclusion.
3. `tokens`, `values` and `statements` find what each clause calculates or states.
4. `final_answer` picks one statement, and `beside/` checks the words that touch it.
5. `steps` checks the chain of equals signs that leads to it. `working` runs all five.

Answers made of words go through `phrasing`, and grids and trees through `framing`. The English is in english.toml.
"""
