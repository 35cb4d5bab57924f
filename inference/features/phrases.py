"""Where a prompt's clauses end and which of its words belong together. The word lists are model-labelled."""

import re
from itertools import pairwise

from inference.protocol import Prompt
from inference.result import Characters, Language

CLAUSE_MARK = re.compile(r"[,;:.?!…—–。、]\W*$")
ENGLISH_TITLE = re.compile(r"(?:mrs?|ms|dr|st|prof)\.$")
# Words that lean on the next one: articles, possessives, prepositions, subject pronouns and auxiliaries.
ENGLISH_LEADING = re.compile(
    "a|an|the|my|your|his|its|our|their|every|each|very|of|to|for|from|with|at|into|onto|upon|in|on|by|under"
    "|i|he|she|we|they|am|is|are|was|were|has|have|had|will|would|shall|should|can|could|must|mrs?|ms|dr"
)
ENGLISH_OPENING = re.compile("and|but|or|so|because|when|while|if|that|which|who|although|until|before|after")
KOREAN_CONNECTIVE = re.compile(r".*[^라다]고|.+(?:며|면|지만|는데|은데|니까|면서|[아어여워해]서|다가|도록|므로)|그리고")
# Determiners, the genitive, and those modifier endings that are seldom anything else.
KOREAN_LEADING = re.compile(
    "[그이저한두세네새첫온안못흰큰]|여러|모든|어느|무슨|어떤|이런|그런|저런|.+(?:의|한|던|된|운|른|란|할|될|[어아]난|[어아러]진)"
    "|.*(?:[있없하되]는|[같않많좋작높]은)"
)
# Bound nouns and auxiliary verbs.
KOREAN_TRAILING = re.compile(
    "(?:수|것|거|줄|때|땐|데|뿐|등|가지|속|중|만큼|때문)(?:[이가은는을를도만의에야]|에서|에는|이다)?"
    "|(?:듯|않|싶|있[는고다어었습노]|없[게다어었습]|같[다아았습]).*|보면|된다|하다|한다|했다"
)


def prompt_words(text: str) -> list[Characters]:
    """The words between spaces. Punctuation that stands alone is none, but counts in ``Prompt.pauses_after``."""
    return [found.span() for found in re.finditer(r"\S+", text)]


def has_sound(word: str) -> bool:
    return bool(re.search(r"[^\W_]|[%&+@]", word))


def expected_pauses(prompt: Prompt) -> frozenset[int]:
    """Indices of the words after which a healthy reader pauses. The end of the prompt is not among them."""
    words = prompt.text.lower().split()
    if prompt.pauses_after is not None:
        return frozenset(prompt.pauses_after) - {len(words) - 1}
    return frozenset(index for index, pair in enumerate(pairwise(words)) if _ends_clause(*pair, prompt.language))


def belong_together(word: str, following: str, language: Language) -> bool:
    """Only where the two words themselves show it: a pause is never called misplaced on a guess."""
    if _punctuated(word.lower()):
        return False
    word, following = _bare(word), _bare(following)
    if language == Language.KO:
        return bool(KOREAN_LEADING.fullmatch(word) or KOREAN_TRAILING.fullmatch(following))
    return bool(ENGLISH_LEADING.fullmatch(word)) and not ENGLISH_OPENING.fullmatch(following)


def _ends_clause(word: str, following: str, language: Language) -> bool:
    if _punctuated(word) or word == "-":
        return True
    connective = language == Language.KO and KOREAN_CONNECTIVE.fullmatch(_bare(word))
    return bool(connective) and not belong_together(word, following, language)


def _punctuated(word: str) -> bool:
    return bool(CLAUSE_MARK.search(word)) and not ENGLISH_TITLE.fullmatch(word)


def _bare(word: str) -> str:
    return re.sub(r"[^\w']", "", word.lower())
