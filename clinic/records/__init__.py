"""Patients, visits, original audio and results in one encrypted store."""
