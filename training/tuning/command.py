"""``gaeul train whisper``: tune a recogniser, export it, and compare it with the stock one on held-out speakers."""

import argparse
import shutil
from collections.abc import Sequence
from typing import Any

from inference.errors import GaeulError
from training.corpora import Row, read_corpus
from training.splits import grouped_folds, hold_out, new_speakers_and_prompts
from training.tuning import options as shared

FOLDS = 4


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser("whisper", help="tune Whisper with a pause token and compare it with the stock one")
    shared.add_corpus_options(parser)
    shared.add_tuning_options(parser, "lora")
    group = parser.add_argument_group("comparison")
    group.add_argument("--test-speakers", nargs="+", metavar="ID", help="default: a quarter, from every severity")
    described = "of their prompts are tested, and kept from tuning; 0 holds out speakers alone; default: %(default)s"
    group.add_argument("--prompt-share", type=shared.share, default=0.3, help=described)
    described = "sentences of each corpus to compare on, and as many words; default: %(default)s"
    group.add_argument("--test-takes", type=shared.positive(int), default=200, metavar="N", help=described)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    work = shared.prepare_folders(options)
    train, test = _divide(read_corpus(options.corpus, options.language), options.test_speakers, options)
    replay: list[Row] = []
    tests = {options.language.name: test}
    if options.replay:
        replay, replay_test = _divide(read_corpus(options.replay, options.replay_language), None, options)
        tests[f"{options.replay_language.name}, the replayed corpus"] = replay_test

    from inference.bundles.build import extend_bundle
    from training.tuning.comparison import as_table, compare, sample_rows
    from training.tuning.export import export
    from training.tuning.processes import join_processes
    from training.tuning.stock import prepare_stock, recogniser
    from training.tuning.workshop import Workshop

    with join_processes().local_main_process_first():
        stock = prepare_stock(options.whisper, options.bert, work)
    tuned = Workshop(stock, train, replay, shared.settings_from(options), work).tune(train, "tuned", test)
    if tuned is None:
        return 0
    checked, gaps = export(tuned, stock, work / "bundle")
    whispers = recogniser(stock.bundle), recogniser(checked)
    parity = ", ".join(f"{gap:.4f} in {precision}" for precision, gap in gaps.items())
    report = f"Mean difference from torch in a token's probability: {parity}\n"
    for title, rows in tests.items():
        tallies = compare(*whispers, sample_rows(rows, options.test_takes, options.seed), options.seed)
        report += f"\n## {title}: {len({row.speaker for row in rows})} held-out speakers\n\n{as_table(tallies)}\n"
    extend_bundle(checked, options.out, {"comparison.md": report.encode()})
    shutil.rmtree(checked.folder)
    print(report, f"Bundle: {options.out}", sep="\n")
    if tuned.ingredients.adapter:
        print(f"Adapter: {tuned.ingredients.adapter}")
    return 0


def _divide(
    rows: list[Row], speakers: Sequence[str] | None, options: argparse.Namespace
) -> tuple[list[Row], list[Row]]:
    held = set(speakers or (rows[index].speaker for index in grouped_folds(rows, FOLDS, options.seed)[0].test))
    if absent := sorted(held - {row.speaker for row in rows}):
        raise GaeulError("tuning_speaker_unknown", speaker=absent[0])
    if options.prompt_share:
        split = new_speakers_and_prompts(rows, held, options.prompt_share, options.seed)
    else:
        split = hold_out(rows, held)
    if not split.train or not split.test:
        raise GaeulError("tuning_split_empty")
    return [rows[index] for index in split.train], [rows[index] for index in split.test]
