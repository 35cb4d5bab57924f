import numpy as np

from inference.marking.likeness import LENGTHS, likeness


def speech(frames, seed):
    """A new sound every third frame."""
    return np.repeat(np.random.default_rng(seed).normal(size=(frames // 3, 28)), 3, axis=0).astype(np.float32)


def test_a_slower_and_noisy_second_saying_is_found_at_its_seam():
    word = speech(24, 1)
    again = word[np.linspace(0, 23, 30).round().astype(int)] + np.random.default_rng(2).normal(0, 0.5, (30, 28))
    scores = likeness(np.concatenate([speech(60, 3), word, again, speech(60, 4)], dtype=np.float32))
    length, seam = np.unravel_index(scores.argmax(), scores.shape)
    assert abs(seam - 84) <= 6
    assert abs(LENGTHS[length] - 24) <= 4
    assert scores.max() > 1.5 * likeness(speech(174, 5)).max()


def test_a_drawn_out_sound_is_not_its_own_repetition():
    held = np.repeat(speech(3, 1), 20, axis=0)
    assert likeness(np.concatenate([speech(60, 3), held, speech(60, 4)])).max() < 0.5


def test_sound_that_never_changes_scores_nothing():
    assert not likeness(np.ones((40, 28), dtype=np.float32)).any()
