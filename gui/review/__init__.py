"""Listening to a take and correcting it."""
