"""The tool's side of LTI 1.3: launches, deep linking, registration, rosters and scores. It knows nothing of classes."""
