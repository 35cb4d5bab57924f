"""The features by name, in the order of the paper's Table 2."""

PRONUNCIATION_CORRECTNESS = (
    "insertion_count", "deletion_count", "substitution_count", "hit_count", "wer", "mer", "wil", "wip",
    "bert_score", "max_repetition_count", "filler_similarity",
)  # fmt: skip
STRUCTURAL_PROSODY = (
    "pause_insertion_count", "pause_deletion_count", "pause_substitution_count", "pause_hit_count",
    "pause_wer", "pause_mer", "pause_wil", "pause_wip", "pause_dtw", "pause_count",
    "pause_sum_s", "pause_mean_s", "pause_sd_s", "pause_max_s", "pause_min_s",
    "word_dtw_s", "word_sum_s", "word_mean_s", "word_sd_s", "word_max_s", "word_min_s",
    "word_sum_norm_s", "word_mean_norm_s", "word_sd_norm_s", "speech_pause_ratio", "word_short_s", "word_long_s",
    "abnormal_speed_s", "speed_change_mean", "increasing_speed", "syllables_per_second",
)  # fmt: skip
PAPER_FEATURES = PRONUNCIATION_CORRECTNESS + STRUCTURAL_PROSODY
CLINICAL_FEATURES = (
    "error_rate", "sound_error_rate", "speech_rate_sps", "articulation_rate_sps", "misplaced_pause_count",
    "syllable_count", "word_count", "unit_count", "duration_ratio", "excess_pause_s", "excess_pause_ratio",
)  # fmt: skip
TAKE_FEATURES = PAPER_FEATURES + CLINICAL_FEATURES
