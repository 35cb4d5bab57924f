"""Fit the default graders, and check any grader."""
