"""From a variant and a submission to a result."""
