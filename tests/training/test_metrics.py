import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, recall_score

from training.metrics import Confusion


@pytest.mark.parametrize(
    ("counts", "accuracy", "balanced"),
    [
        pytest.param(((46, 8, 0), (4, 296, 0), (0, 18, 0)), 91.94, 61.28, id="5a"),
        pytest.param(((42, 12, 0), (31, 254, 15), (0, 10, 8)), 81.72, 68.96, id="5b"),
        pytest.param(((44, 10, 0), (53, 209, 38), (0, 0, 18)), 72.85, 83.72, id="5c"),
        pytest.param(((46, 8, 0), (64, 214, 22), (0, 2, 16)), 74.19, 81.80, id="7a"),
        pytest.param(((46, 6, 2), (114, 150, 36), (0, 0, 18)), 57.53, 78.40, id="7b"),
    ],
)
def test_the_papers_matrices_give_its_figures(counts, accuracy, balanced):
    confusion = Confusion(counts)
    assert round(100 * confusion.accuracy, 2) == accuracy
    assert round(100 * confusion.balanced_accuracy, 2) == balanced


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_agrees_with_scikit_learn_and_skips_untested_classes(pairs):
    true, predicted = zip(*pairs, strict=True)
    confusion = Confusion.of(true, predicted, 4)
    mean_recall = recall_score(true, predicted, labels=sorted(set(true)), average="macro")
    assert confusion.accuracy == pytest.approx(accuracy_score(true, predicted))
    assert confusion.balanced_accuracy == pytest.approx(mean_recall)
    assert [recall is None for recall in confusion.recalls] == [level not in true for level in range(4)]
