import numpy as np
import torch

from inference.audio.files import read_recording
from inference.recogniser.letters import ALPHABET, LetterModel, fit_letters, spell
from inference.result import Language
from training.letters import head
from training.letters.voices import common_words, random_text


def test_the_shipped_head_prefers_the_prompt_that_a_real_reader_read(assessor, corpus):
    rows, model = corpus("torgo", speaker="FC01", kind="sentence")[:4], LetterModel(assessor.bundle.folder)
    for index, row in enumerate(rows):
        heard = model.listen(assessor.whisper.listen(read_recording(row["path"]).samples, Language.EN).states)
        fits = [fit_letters(heard, spell(other["prompt"].split())) for other in rows]
        precisions = [fit.precision / fit.letters for fit in fits]
        assert precisions.pop(index) > max(precisions) + 0.3


def test_fitting_learns_letters_whatever_the_states_offset(assessor, monkeypatch):
    monkeypatch.setattr(head, "WIDTH", 48)
    random, words = np.random.default_rng(0), common_words(assessor.whisper.vocabulary)
    texts = [random_text(words, random)[:20].strip() for _ in range(240)]
    codes = random.normal(30, 4, size=(len(ALPHABET), 32)).astype(np.float32)
    encodings = [codes[np.stack([letters, 0 * letters], 1).ravel()] for letters in (spell([text]) for text in texts)]
    fitted = head.new_head(32).eval()
    fitted.load_state_dict({name: torch.from_numpy(each) for name, each in head.fit_head(texts, encodings).items()})
    with torch.no_grad():
        heard = fitted(torch.from_numpy(encodings[0].T)).log_softmax(0).T.numpy()
    fit = fit_letters(heard, spell([texts[0]]))
    assert fit.precision / fit.letters > 0.8
