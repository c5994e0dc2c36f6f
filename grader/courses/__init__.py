"""From specs and solvers to variants."""
