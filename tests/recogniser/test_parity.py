"""The graphs against transformers, on real weights and real speech."""

from functools import partial

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file
from transformers.models.whisper.generation_whisper import _dynamic_time_warping, _median_filter

from inference.audio.files import read_recording
from inference.bundles.build import Ingredients, build_bundle
from inference.bundles.library import DEFAULT_LETTERS, fetch_checkpoints
from inference.recogniser.decoding import Draft, decode
from inference.recogniser.letters import LetterModel
from inference.recogniser.mel import log_mel, window_mel
from inference.recogniser.timing import _best_path, _running_median, token_starts
from inference.recogniser.whisper import Whisper
from inference.result import Language
from inference.runtime import Device, Precision, choose_device
from resources import PRIMER
from tests.support.bundles import thinned
from training.experiments.wav2vec2 import CHECKPOINT, Wav2Vec2
from training.letters.head import new_head

__all__ = ["thinned"]


@pytest.fixture(scope="module")
def checkpoint():
    return fetch_checkpoints(["whisper-tiny"])[0]


@pytest.fixture(scope="module")
def reference(checkpoint):
    return transformers.WhisperForConditionalGeneration.from_pretrained(checkpoint, attn_implementation="eager").eval()


@pytest.fixture(scope="module")
def load(checkpoint, tmp_path_factory):
    bert = tmp_path_factory.mktemp("bert")
    config = transformers.BertConfig(
        vocab_size=8, hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8
    )
    transformers.BertModel(config).save_pretrained(bert)
    (bert / "tokenizer.json").write_text("{}")
    bundle = build_bundle(tmp_path_factory.mktemp("tiny"), Ingredients(checkpoint, bert), {}, list(Precision))
    return partial(Whisper, bundle.folder, bundle.manifest.whisper)


@pytest.fixture(scope="module", params=[Language.EN, Language.KO])
def spoken(request, corpus):
    english = request.param is Language.EN
    row = (corpus("torgo", speaker="MC01", kind="sentence") if english else corpus("healthy-korean"))[3]
    return read_recording(row["path"]).samples, request.param


def test_a_window_that_is_not_thinned_is_the_full_one(load, spoken):
    fitted, full = (load(Device.CPU, Precision.FP32, full_window=each).listen(*spoken) for each in (False, True))
    np.testing.assert_allclose(fitted.states, full.states, atol=1e-3)


def test_mel(checkpoint):
    samples = np.pad(read_recording(PRIMER).samples, (0, 480_000))[:480_000]
    extractor = transformers.WhisperFeatureExtractor.from_pretrained(checkpoint)
    expected = extractor(samples, sampling_rate=16_000).input_features[0]
    np.testing.assert_allclose(log_mel(samples), expected, atol=2e-4)


def test_tokens_logits_and_times(load, reference, spoken):
    samples, language = spoken
    whisper = load(Device.CPU, Precision.FP32, full_window=True)
    hearing = whisper.listen(samples, language)
    tokens = decode(whisper, hearing, Draft(whisper, "a draft that is wrong"))

    mel = torch.from_numpy(window_mel(samples, 1500, 80))
    frames = torch.zeros(1, 3000, dtype=torch.long)
    frames[0, : 2 * len(hearing.states)] = 1
    generated = reference.generate(
        mel, attention_mask=frames, language=language.value, task="transcribe", return_token_timestamps=True
    )
    expected = generated["sequences"][0].tolist()
    spoken_at = [at for at, token in enumerate(expected) if token < whisper.vocabulary.end]
    assert len(tokens) > 5
    assert list(tokens) == [expected[at] for at in spoken_at]

    with torch.no_grad():
        logits = reference(mel, decoder_input_ids=torch.tensor([whisper.vocabulary.opening(language) + tokens])).logits
    np.testing.assert_allclose(hearing.predictions(tokens), logits[0, 3:].log_softmax(-1), atol=5e-3)

    # transformers reads each token's own row of attention, which is where the next one starts.
    expected_s = generated["token_timestamps"][0, spoken_at].numpy()
    errors_s = np.abs(token_starts(hearing.alignment(tokens))[1:] * 0.02 - expected_s)[1:-1]
    assert np.median(errors_s) <= 0.021
    assert np.mean(errors_s <= 0.1) >= 0.85


@pytest.mark.parametrize("seed", range(10))
def test_time_warping(seed):
    reward = np.random.default_rng(seed).normal(size=(3 + seed, 40)).astype(np.float32)
    rows, columns = _dynamic_time_warping(-reward.astype(np.float64))
    assert _best_path(reward).tolist() == columns[np.diff(rows, prepend=-1) > 0].tolist()


def test_running_median():
    values = np.random.default_rng(0).normal(size=(3, 5, 40)).astype(np.float32)
    np.testing.assert_array_equal(_running_median(values), _median_filter(torch.from_numpy(values), 7))


@pytest.mark.parametrize(
    ("device", "precision", "tolerance"),
    [("cpu", Precision.FP16, 0.05), ("cuda", Precision.FP16, 0.1), ("cpu", Precision.INT8, 1.0)],
)
def test_smaller_precisions_follow_fp32(load, spoken, thinned, device, precision, tolerance):
    if device == "cuda" and choose_device("auto") is not Device.CUDA:
        pytest.skip("needs a CUDA device")
    exact = load(Device.CPU, Precision.FP32)
    hearing = exact.listen(*spoken)
    tokens = decode(exact, hearing, Draft(exact, ""))
    (scores,) = load(Device(device), precision).listen(*spoken).log_probabilities([tokens])
    np.testing.assert_allclose(scores, hearing.log_probabilities([tokens])[0], atol=tolerance)


def test_fitted_window_follows_the_full_one(assessor, spoken):
    whisper = partial(Whisper, assessor.bundle.folder, assessor.bundle.manifest.whisper, Device.CPU, Precision.INT8)
    full = whisper(full_window=True)
    hearing = full.listen(*spoken)
    tokens = (*decode(full, hearing, Draft(full, "")), full.vocabulary.end)
    (scores,) = whisper().listen(*spoken).log_probabilities([tokens])
    assert np.abs(scores - hearing.log_probabilities([tokens])[0]).mean() < 0.1


def test_letter_head(assessor):
    states = assessor.whisper.listen(read_recording(PRIMER).samples, Language.EN).states
    head = new_head(states.shape[1]).eval()
    head.load_state_dict(load_file(DEFAULT_LETTERS))
    with torch.no_grad():
        expected = head(torch.from_numpy(states.T)).softmax(0).T
    np.testing.assert_allclose(np.exp(LetterModel(assessor.bundle.folder).listen(states)), expected, atol=1e-4)


def test_wav2vec2(tmp_path):
    samples = read_recording(PRIMER).samples
    reference = transformers.Wav2Vec2Model.from_pretrained(fetch_checkpoints([CHECKPOINT])[0])
    with torch.no_grad():
        expected = reference(torch.from_numpy((samples - samples.mean()) / samples.std())[None]).last_hidden_state[0]
    np.testing.assert_allclose(Wav2Vec2(tmp_path, Precision.FP32).states(samples), expected, atol=5e-3)
