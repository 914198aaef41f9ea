"""The keys under which systems write a document, each group in order of precedence."""

from collections.abc import Iterable, Mapping

Entry = Mapping[str, object]

NAME_KEYS = ("doc_id", "doc_key", "document_id")
WORD_KEYS = ("tokens", "sentences", "cased_words", "text")
# Many systems add their prediction to a copy of the data, whose other clusters are then gold.
PREDICTED_KEYS = ("predicted_clusters", "predicted_clusters_token_offsets", "pred_clusters")
OWN_KEY, SPAN_KEY, CHARACTER_KEY, HEAD_KEY = (
    "clusters_token_offsets",
    "span_clusters",
    "clusters_char_offsets",
    "word_clusters",
)
# wl-coref adds `span_clusters` to data that has gold in `clusters`.
CLUSTER_KEYS = (OWN_KEY, SPAN_KEY, "clusters", CHARACTER_KEY, HEAD_KEY)
GOLD_KEYS = ("gold_clusters", OWN_KEY, "clusters", SPAN_KEY, CHARACTER_KEY, HEAD_KEY)
# Where Maverick and fastcoref spell out the mentions of a key.
STRING_KEYS = {
    OWN_KEY: "clusters_token_text",
    CHARACTER_KEY: "clusters_char_text",
    "clusters": "clusters_strings",
}
START_KEYS = ("start", "begin", "start_token", "token_start", "start_index", "start_idx", "first")
END_KEYS = ("end", "end_token", "token_end", "end_index", "end_idx", "last")


def first_of(entry: Entry, keys: Iterable[str]) -> str | None:
    """The first of these keys that is there and not null."""
    return next((key for key in keys if entry.get(key) is not None), None)
