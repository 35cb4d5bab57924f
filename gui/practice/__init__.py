"""The patient's practice screen, and the pages on which a clinician plans it."""
