import numpy as np
import pytest

from inference.recogniser.padding import thin_padding


@pytest.mark.parametrize("frames", [21, 70, 75, 76, 999, 1020, 1494, 1498, 1499, 1500])
@pytest.mark.parametrize(("width", "step"), [(384, 1), (512, 5), (768, 10), (1280, 1)])
def test_a_thinned_window_counts_for_the_whole_and_keeps_every_spoken_frame(frames, width, step):
    layout = thin_padding(frames, width)
    assert np.exp(layout.log_counts).sum() == pytest.approx(1500)
    assert layout.positions[:frames].tolist() == list(range(frames))
    assert layout.sources[: frames - 1].tolist() == list(range(frames - 1))
    assert not layout.log_counts[:frames].any()
    assert set(layout.sources[frames - 1 : -1]) <= {frames - 2}
    assert (layout.sources[-1], layout.positions[-1]) == (frames - 1, 1499)
    assert len(layout.positions) == pytest.approx(frames + (1500 - frames) / step, abs=2)
