"""What a set of rules makes of the trials, as tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from inference.marking.evidence import Material
from inference.marking.rules import Rules
from inference.marking.verdicts import Verdicts, reach_verdicts, touch
from inference.result import Characters, MarkKind
from training.markdown import table
from training.marks.planting import MUTES, REPETITIONS, Plant
from training.marks.prompts import Swap
from training.marks.sample import TORGO
from training.marks.trials import Trial

MATERIALS = {Material.WORD: "words", Material.SENTENCE: "words in sentences", Material.KOREAN: "syllables"}


@dataclass(frozen=True)
class Judged:
    trial: Trial
    verdicts: Verdicts

    @cached_property
    def bare(self) -> Verdicts:
        """What comparing the transcript with the prompt gives."""
        suspicions = self.trial.evidence.suspicions if self.trial.evidence else ()
        return Verdicts(tuple(mark for each in suspicions for mark in each.marks))


def report(trials: Sequence[Trial], rules: Rules) -> str:
    """A take that is not scored earns no mark. It is counted apart, or as a fault that did not show."""
    judged = [
        Judged(trial, reach_verdicts(trial.evidence, rules) if trial.evidence else Verdicts(())) for trial in trials
    ]
    healthy = ["Read correctly", "Speakers", "Count", "Transcript differs", "Wrong", "Could not tell"]
    healthy += ["Takes with a mark", "Takes with a repetition found", "Takes not scored"]
    faults = ["Fault", "Corpus", "Takes", "Transcript shows it", "Marked wrong", "Not passed as clear"]
    return "\n\n".join([table(healthy, _healthy(judged)), table(faults, _faults(judged)), _severity(judged)]) + "\n"


def _healthy(judged: Sequence[Judged]) -> Iterator[list[object]]:
    groups = defaultdict(list)
    for each in judged:
        if each.trial.intact and not each.trial.level:
            groups[f"`{each.trial.corpus}`, {MATERIALS[each.trial.material]}"].append(each)
    for name, group in groups.items():
        scored = [each for each in group if each.trial.evidence]
        units = sum(each.trial.units for each in scored)
        counts = (
            sum(_wrong(each.bare) for each in scored),
            sum(_wrong(each.verdicts) for each in scored),
            sum(len(each.verdicts.unsure) for each in scored),
        )
        repeated = sum(not set(each.verdicts.marks) <= set(each.bare.marks) for each in scored)
        speakers = len({each.trial.speaker for each in group})
        shares = (_share(count, units) for count in counts)
        marked = f"{sum(bool(each.verdicts.marks) for each in scored)} of {len(scored)}"
        yield [name, speakers, units, *shares, marked, repeated, len(group) - len(scored)]


def _wrong(verdicts: Verdicts) -> int:
    """Added words and syllables count too."""
    return len(verdicts.marks)


def _faults(judged: Sequence[Judged]) -> Iterator[list[object]]:
    intact = {(each.trial.speaker, each.trial.take): each for each in judged if each.trial.intact}
    rows: dict[str, tuple[Plant | Swap, ...]] = {swap.value: (swap,) for swap in Swap}
    rows |= {"**a syllable muted**": MUTES, "**a word or words repeated**": REPETITIONS}
    rows |= {plant.value: (plant,) for plant in Plant}
    for name, kinds in rows.items():
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        for each in judged:
            if (each.trial.plant or each.trial.swap) in kinds:
                alone = each.trial.plant and each.trial.material is Material.WORD
                before = intact[each.trial.speaker, each.trial.take] if each.trial.plant else None
                tallies[f"`{each.trial.corpus}`" + (", single words" if alone else "")].update(_shown(each, before))
        for corpus, tally in tallies.items():
            shares = (_share(tally[key], tally["takes"]) for key in ("bare", "wrong", "not clear"))
            yield [name, corpus, tally["takes"], *shares]


def _shown(judged: Judged, before: Judged | None) -> Iterator[str]:
    """A fault shows only at its own place, and only if the intact take had nothing there."""
    trial = judged.trial
    assert trial.target is not None
    target, added = trial.target, trial.plant in REPETITIONS

    def there(place: Characters) -> bool:
        return touch(place, target) if place[0] == place[1] else place[0] < target[1] and target[0] < place[1]

    def marked(verdicts: Verdicts) -> bool:
        return any(there(mark.in_prompt) and (mark.kind is MarkKind.INSERTED or not added) for mark in verdicts.marks)

    def flagged(verdicts: Verdicts) -> bool:
        return any(there(mark.in_prompt) for mark in verdicts.marks) or any(
            there(unit.in_prompt) for unit in verdicts.unsure
        )

    yield "takes"
    if marked(judged.bare):
        yield "bare"
    if marked(judged.verdicts) and not (before and marked(before.verdicts)):
        yield from ("wrong", "not clear")
    elif flagged(judged.verdicts) and not (before and flagged(before.verdicts)):
        yield "not clear"


def _severity(judged: Sequence[Judged]) -> str:
    from scipy.stats import spearmanr

    speakers = defaultdict(list)
    for each in judged:
        if each.trial.corpus == TORGO and each.trial.intact and each.trial.evidence:
            speakers[each.trial.level, each.trial.speaker].append(each)
    levels = [level for level, _ in speakers]
    if len(set(levels)) < 2:
        return "No patients among these speakers."
    materials = {"single words": (Material.WORD,), "all words": tuple(Material)}
    rows = []
    for name, kept in materials.items():
        shares = [_clear_share([each for each in own if each.trial.material in kept]) for own in speakers.values()]
        by_level = (
            ", ".join(f"{share:.0%}" for share, own in zip(shares, levels, strict=True) if own == level)
            for level in sorted(set(levels))
        )
        rows.append([name, *by_level, f"{spearmanr(levels, shares).statistic:.2f}"])
    return table(["Clear, by speaker", *(f"Severity {level}" for level in sorted(set(levels))), "Spearman"], rows)


def _clear_share(judged: Sequence[Judged]) -> float:
    not_clear = sum(
        len(each.verdicts.unsure) + sum(bool(mark.expected) for mark in each.verdicts.marks) for each in judged
    )
    return 1 - not_clear / max(sum(each.trial.units for each in judged), 1)


def _share(count: int, total: int) -> str:
    return f"{count / total:.1%}" if total else "–"
