"""How patients and visits are named on screen."""

from clinic.records.model import Patient, Visit


def patient_title(patient: Patient) -> str:
    return f"{patient.id} · {patient.name}" if patient.name else patient.id


def visit_date(visit: Visit) -> str:
    return f"{visit.started_at:%Y-%m-%d %H:%M}"
