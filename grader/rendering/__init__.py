"""From variants and results to sheets and reports."""
