from types import SimpleNamespace

import pytest

from inference.bundles.library import ensure_bundle, fetch_checkpoints
from inference.protocol import Prompt
from inference.result import Language
from inference.text_encoder import TextEncoder
from tests.support.readings import take_of, timed

LAYER = 9  # bert-score's choice for this model
QUANTISATION = 0.02  # the bundle holds BERT in 8 bits
CASES = [
    (Prompt("숲 속에 누워서 하늘을 바라보라.", Language.KO), "어 숲속에 누워 아늘을 바라봐", ["어", "음", "으", "그"]),
    (Prompt("The noisy dog jumped over a pile of books.", Language.EN), "Um the nosy dog dumped a pie.", ["uh", "um"]),
]


@pytest.fixture(scope="module")
def checkpoint():
    return str(fetch_checkpoints(["bert-base-multilingual-cased"])[0])


@pytest.fixture(scope="module")
def exact(checkpoint):
    """The unquantised model, through transformers."""
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(checkpoint), AutoTokenizer.from_pretrained(checkpoint)

    def embed(text):
        states = model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states
        return SimpleNamespace(
            tokens=states[LAYER][0].detach().numpy(), sentence=states[-1][0].mean(0).detach().numpy()
        )

    return SimpleNamespace(embed=embed)


@pytest.fixture(scope="module")
def exported():
    return TextEncoder(ensure_bundle())


def measured(name, encoder):
    readings = [(prompt, timed(*((word, 0.3) for word in heard.split()))) for prompt, heard, _ in CASES]
    return [take_of(prompt, *reading, encoder=encoder).features[name] for prompt, reading in readings]


def test_bert_score_matches_the_package(checkpoint, exact, exported):
    from bert_score import score

    heard, prompts = [heard for _, heard, _ in CASES], [prompt.text for prompt, _, _ in CASES]
    *_, f1 = score(heard, prompts, model_type=checkpoint, num_layers=LAYER, batch_size=1, nthreads=1, device="cpu")
    assert measured("bert_score", exact) == pytest.approx(f1.tolist(), abs=1e-5)
    assert measured("bert_score", exported) == pytest.approx(f1.tolist(), abs=QUANTISATION)


def test_filler_similarity_is_the_mean_cosine(exact, exported):
    from scipy.spatial.distance import cosine

    expected = [
        sum(1 - cosine(exact.embed(heard).sentence, exact.embed(filler).sentence) for filler in fillers) / len(fillers)
        for _, heard, fillers in CASES
    ]
    assert measured("filler_similarity", exact) == pytest.approx(expected, abs=1e-5)
    assert measured("filler_similarity", exported) == pytest.approx(expected, abs=QUANTISATION)
