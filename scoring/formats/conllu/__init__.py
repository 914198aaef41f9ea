"""CorefUD's CoNLL-U: `reader` reads it by way of `sentences` and `brackets`; `writer` writes it."""
