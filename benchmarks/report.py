"""Time the clinician's PDF of a fourth visit with six sentences, a vowel and four charts.

The first report of a process also imports matplotlib.
"""

import os
import tempfile
import time
from statistics import median

from clinic.records.vault import create_store
from clinic.reports.content import visit_report
from clinic.reports.pdf import ReportOptions, pdf_bytes
from clinic.reports.qt import start_qt
from inference.result import Language
from tests.support.results import korean_assessment, stored_visit

RUNS = 6


def main() -> None:
    start_qt()
    assessment = korean_assessment(takes=korean_assessment().takes * 3)
    times = []
    with tempfile.TemporaryDirectory() as home:
        os.environ["GAEUL_HOME"] = home
        with create_store("for this benchmark")[0] as store:
            for days_ago in (21, 14, 7, 0):
                visit = stored_visit(store, assessment, {"phonation_time_s": 12 - days_ago / 4}, days_ago)
            for _ in range(RUNS):
                wall_s, cpu_s = time.perf_counter(), time.process_time()
                pdf_bytes(visit_report(store, visit.key), ReportOptions(Language.KO))
                times.append((time.perf_counter() - wall_s, time.process_time() - cpu_s))
    for name, runs in (("first", times[:1]), ("later, median", times[1:])):
        wall_s, cpu_s = map(median, zip(*runs, strict=True))
        print(f"{name}: {wall_s:.2f} s ({cpu_s:.2f} s of CPU)")


if __name__ == "__main__":
    main()
