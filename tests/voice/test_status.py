import pytest

from clinic.visits.plan import voice_task
from clinic.visits.voice import measure_voice
from inference.result import Language, Status
from tests.support import voices


@pytest.mark.parametrize(("task", "duration_s"), [("vowel", 0.12), ("pataka", 1.0)])
def test_a_voice_take_that_gives_no_measure_is_not_scored(assessor, task, duration_s):
    take = measure_voice(assessor, voice_task(task, Language.EN), voices.in_room(voices.vowel(duration_s)))
    assert set(take.features.values()) == {None}
    assert take.status is Status.TOO_LITTLE_VOICE
