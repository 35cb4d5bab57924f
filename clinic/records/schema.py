"""The tables. A store's format version is the number of these steps that it has taken; add steps, never edit one."""

RECORDS = """
CREATE TABLE patients (key TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, body BLOB NOT NULL);
CREATE TABLE visits (
    key TEXT PRIMARY KEY, patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE, body BLOB NOT NULL);
CREATE INDEX visits_by_patient ON visits (patient);
CREATE TABLE audio (
    key TEXT PRIMARY KEY, visit TEXT NOT NULL REFERENCES visits ON DELETE CASCADE,
    rate_hz INTEGER NOT NULL, encoding TEXT NOT NULL, samples BLOB NOT NULL);
CREATE INDEX audio_by_visit ON audio (visit);
CREATE TABLE takes (
    key TEXT PRIMARY KEY, visit TEXT NOT NULL REFERENCES visits ON DELETE CASCADE,
    position INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX takes_by_visit ON takes (visit, position);
CREATE TABLE conclusions (
    visit TEXT NOT NULL REFERENCES visits ON DELETE CASCADE, task INTEGER NOT NULL, body BLOB NOT NULL,
    PRIMARY KEY (visit, task));
CREATE TABLE protocols (name TEXT PRIMARY KEY, body BLOB NOT NULL);
"""

PRACTICE = """
CREATE TABLE plans (patient TEXT PRIMARY KEY REFERENCES patients ON DELETE CASCADE, body BLOB NOT NULL);
CREATE TABLE preferences (patient TEXT PRIMARY KEY REFERENCES patients ON DELETE CASCADE, body BLOB NOT NULL);
CREATE TABLE attempts (
    key TEXT PRIMARY KEY, patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE,
    text TEXT NOT NULL, body BLOB NOT NULL);
CREATE INDEX attempts_by_text ON attempts (patient, text);
CREATE TABLE clips (
    patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE, text TEXT NOT NULL, source TEXT NOT NULL,
    rate_hz INTEGER NOT NULL, samples BLOB NOT NULL, PRIMARY KEY (patient, text, source));
"""

MIGRATIONS: tuple[str, ...] = (RECORDS, PRACTICE)
