"""Fit the norms and graders that ship with the application, and write the tables of the model card."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from inference.features.norms import save_norms
from inference.grading.grader import Grader, Material, encode_grader
from inference.result import Language
from training.corpora import read_corpus
from training.corpora.scales import TORGO
from training.grading import sources, spoiling
from training.grading.english import Evaluation, Graded, final_grader
from training.grading.folds import Fold, deal
from training.grading.korean import korean_grader
from training.grading.repeatability import repeatability
from training.markdown import table

WITHSTOOD = (spoiling.noise(20), spoiling.mp3(32))


def fit_defaults(source: sources.Sources, out: Path, synthetic: Path | None) -> Iterator[str]:
    """Writes under ``out`` as resources/ is laid out, and gives the report's sections."""
    everyone = source.corpora("torgo", "healthy-words", "healthy-passage")
    whole, folds = Fold(everyone, ()), [Fold(everyone, held) for held in deal(everyone)]
    evaluations = [Evaluation.of(folds, material) for material in Material]
    english = {each.material: final_grader(whole, each, source.recogniser) for each in evaluations}
    figures = [grader.card["evaluation"] for grader in english.values()]
    names = dict.fromkeys(name for each in reversed(figures) for name in each)
    yield table(
        ["English", "30 words", "6 sentences"], [[name, *(each.get(name, "") for each in figures)] for name in names]
    )
    yield _by_speaker(source, evaluations)
    if synthetic:
        yield _synthetic(source, synthetic, whole, english)

    readers = Fold(source.corpora("healthy-korean"), (), Language.KO)
    korean, report = korean_grader(source, whole, folds, readers)
    yield report

    bands = {}
    for name in ("graders", "norms"):
        (out / name).mkdir(parents=True, exist_ok=True)
    for grader, fold in [*((each, whole) for each in english.values()), (korean, readers)]:
        name = f"{grader.language}-{grader.materials[0]}"
        (out / "graders" / f"grader-{name}.json").write_bytes(encode_grader(grader))
        speakers = fold.training(grader.materials[0])
        bands[name] = repeatability([each for each in speakers if not each.outside] or speakers, grader)
    (out / "norms" / "repeatability.json").write_bytes(msgspec.json.format(msgspec.json.encode(bands)) + b"\n")
    for fold, data in ((whole, [sources.TORGO, sources.WORDS, sources.PASSAGE]), (readers, [sources.KOREAN])):
        save_norms(msgspec.structs.replace(fold.norms, source="; ".join(data)), out / "norms" / f"{fold.language}.json")
    yield table(
        ["Repeatability", *bands],
        [[name, *(each.get(name, "") for each in bands.values())] for name in bands["en-sentences"]],
    )


def _by_speaker(source: sources.Sources, evaluations: Sequence[Evaluation]) -> str:
    """Each cell has the words' level, then the sentences'. The changes are made to one visit's takes."""
    visit = sources.one_visit(source.rows("torgo"))
    heard = {"one visit": source.speakers(visit)}
    heard |= {condition.name: source.speakers(visit, condition) for condition in WITHSTOOD}
    heard |= {"far microphone": source.corpora("torgo-far-mic")}
    columns = {
        name: [{each.speaker.name: each for each in evaluation.regrade(speakers)} for evaluation in evaluations]
        for name, speakers in heard.items()
    }
    lines = []
    for typical in zip(*(evaluation.rated for evaluation in evaluations), strict=True):
        speaker = typical[0].speaker
        scores = " / ".join(f"{each.scores.mean():.1f}" for each in typical)
        cells = [" / ".join(_level(each.get(speaker.name)) for each in column) for column in columns.values()]
        lines.append([speaker.name, TORGO.labels[speaker.level], scores, *cells])
    return table(["Speaker", "Rating", "Mean score", *(f"Level, {name}" for name in columns)], lines)


def _level(graded: Graded | None) -> str:
    return "–" if graded is None else "withheld" if graded.withheld else str(graded.level)


def _synthetic(source: sources.Sources, folder: Path, whole: Fold, graders: Mapping[Material, Grader]) -> str:
    rows = [row for row in read_corpus(folder, Language.EN) if row.columns.get("set") != "uaspeech-all"]
    voices = [Graded(whole.measure(each), graders[each.material]) for each in source.speakers(rows)]
    lines = [[each.speaker.name, each.speaker.material, f"{each.scores.mean():.1f}", _level(each)] for each in voices]
    return table(["Synthetic voice", "Reading", "Score", "Level"], lines)
