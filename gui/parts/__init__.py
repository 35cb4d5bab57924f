"""Widgets and services that every screen is built from."""
