"""Results for other programs: JSON, CSV and Praat's TextGrid."""
