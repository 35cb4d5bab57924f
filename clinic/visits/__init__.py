"""A bedside visit, from its plan to its place in the patient's progress. Nothing here knows the window."""
