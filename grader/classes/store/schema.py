"""The tables of the current format. Columns that hold a record hold it as JSON, so a record can gain fields."""

FORMAT = 3
TABLES = {
    "settings": "name TEXT PRIMARY KEY, value TEXT NOT NULL",
    "history": "id INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL, student TEXT, event TEXT NOT NULL",
    "contents": "digest TEXT PRIMARY KEY, data BLOB NOT NULL",
    # Variants and marks go by the variant's label, so that a student can have several, or share one.
    "variants": "label TEXT PRIMARY KEY, data TEXT NOT NULL, keys TEXT NOT NULL, wording TEXT NOT NULL",
    "students": """
        id TEXT PRIMARY KEY, record TEXT NOT NULL,
        score TEXT NOT NULL DEFAULT '', penalty TEXT NOT NULL DEFAULT '0', report TEXT NOT NULL DEFAULT ''""",
    "collections": "id INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL, source TEXT NOT NULL",
    "arrivals": """
        id INTEGER PRIMARY KEY, collection INTEGER NOT NULL REFERENCES collections, file TEXT NOT NULL,
        digest TEXT NOT NULL REFERENCES contents, record TEXT NOT NULL""",
    "worksheets": """
        id INTEGER PRIMARY KEY, collection INTEGER NOT NULL REFERENCES collections, file TEXT NOT NULL,
        digest TEXT NOT NULL REFERENCES contents, listings TEXT NOT NULL""",
    "take_backs": """
        collection INTEGER NOT NULL REFERENCES collections, file TEXT NOT NULL, PRIMARY KEY (collection, file)""",
    "rulings": """
        id INTEGER PRIMARY KEY, student TEXT, kind TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL,
        reason TEXT NOT NULL, who TEXT NOT NULL, at TEXT NOT NULL""",
    "acts": """
        id INTEGER PRIMARY KEY, layer TEXT NOT NULL, part TEXT NOT NULL, decision TEXT NOT NULL, who TEXT NOT NULL,
        at TEXT NOT NULL, shared TEXT NOT NULL, undoes INTEGER REFERENCES acts""",
    "covers": """
        act INTEGER NOT NULL REFERENCES acts, student TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (act, key)""",
    "marks": """
        variant TEXT NOT NULL REFERENCES variants, digest TEXT NOT NULL, course TEXT NOT NULL, engine TEXT NOT NULL,
        readings TEXT NOT NULL, failure TEXT NOT NULL, notes TEXT NOT NULL, parts TEXT NOT NULL,
        PRIMARY KEY (variant, digest)""",
    "deliveries": """
        id INTEGER PRIMARY KEY, student TEXT NOT NULL, what TEXT NOT NULL, digest TEXT NOT NULL, at TEXT NOT NULL""",
    "outputs": "digest TEXT PRIMARY KEY",
    # For each student or entrant, the number of the last write that bears on them.
    "changes": "about TEXT PRIMARY KEY, number INTEGER NOT NULL",
}
_INDEXES = {
    "history_by_student": "history (student)",
    "covers_by_student": "covers (student)",
    "rulings_by_student": "rulings (student)",
    "rulings_by_kind": "rulings (kind)",
    "acts_by_part": "acts (part, shared)",
    "acts_by_author": "acts (who)",
    "acts_by_undone": "acts (undoes)",
    "arrivals_by_collection": "arrivals (collection)",
    "changes_by_number": "changes (number)",
    "marks_by_course": "marks (course)",
}
STATEMENTS = [
    *(f"CREATE TABLE IF NOT EXISTS {name} ({columns})" for name, columns in TABLES.items()),
    *(f"CREATE INDEX IF NOT EXISTS {name} ON {columns}" for name, columns in _INDEXES.items()),
]
