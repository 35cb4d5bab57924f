"""``gaeul train experiments``: Tables 4 to 8 and Figure 1 of Choi, Lee and Koo for any corpus of sentences."""

import argparse
from typing import Any

from inference.bundles.bundle import open_bundle
from inference.bundles.library import DEFAULT_SOURCES, ensure_bundle
from inference.errors import GaeulError
from inference.result import Language
from training.corpora import read_corpus
from training.study_options import add_study_options, prepare_report_folders
from training.tuning.options import add_tuning_options, positive, settings_from

REPORT = "experiments.md"


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser("experiments", help="write Tables 4 to 8 and Figure 1 of the 42-feature method")
    add_study_options(parser, folds=5)
    parser.add_argument("--language", type=Language, choices=list(Language), required=True)
    described = "paper is 8:1:1 of the takes, so the same speakers are trained on and tested; default: %(default)s"
    parser.add_argument("--split", choices=["speakers", "paper"], default="speakers", help=described)
    described = "at most, for the linear and ResNet heads; default: %(default)s"
    parser.add_argument("--head-epochs", type=positive(int), default=20, metavar="N", help=described)
    described = "vouch that the bundle's tuned recogniser met none of the takes' speakers"
    parser.add_argument("--tuned-elsewhere", action="store_true", help=described)
    parser.add_argument("--whisper", default=DEFAULT_SOURCES["whisper"], metavar="MODEL", help="the one to --tune")
    add_tuning_options(parser, None)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    rows = [row for row in read_corpus(options.corpus, options.language) if " " in row.prompt]
    if not rows:
        raise GaeulError("experiment_no_sentences", path=str(options.corpus))
    cache = prepare_report_folders(options)
    bundle = open_bundle(options.bundle or ensure_bundle())
    if bundle.manifest.whisper.pause_token is not None and not options.tuned_elsewhere:
        raise GaeulError("experiment_tuned_bundle", path=str(bundle.folder))

    from training.evaluation import Outside
    from training.experiments.report import Plan, Tuned, write_report
    from training.folds import require_both_groups

    require_both_groups(rows)
    outside = Outside.read(options.healthy, options.far_mic, options.language).only(lambda row: " " in row.prompt)
    plan = Plan(bundle, cache, None if options.split == "paper" else options.folds, options.head_epochs, options.seed)
    tuned = None
    if options.tune:
        from training.site import measuring

        replay = read_corpus(options.replay, options.replay_language) if options.replay else []
        settings, bert = settings_from(options), DEFAULT_SOURCES["bert"]
        tuning = measuring.Plan(options.whisper, bert, settings, options.folds, plan.folds is None, options.seed)
        if (measured := measuring.measure(rows, replay, tuning, cache / "tuning")) is None:
            return 0
        # The last recogniser has heard every speaker, so it cannot judge them on another microphone.
        tuned, outside = Tuned(measured.bundle, measured.takes), Outside(outside.healthy)
    print(write_report(rows, outside, plan, options.out / REPORT, tuned))
    return 0
