"""Cleaning a plaintext or JSON answer: whatever a model wrote, the result has the input's words.

Reading gives lines of tagged tokens (`plaintext_reader`; `json_reader`, `offsets` and `json_parts`). `loops`
are cut, `passages` and `documents` find each document by its content, `alignment` links tokens to words,
`placement` and `punctuation` move tags and empty nodes along the links, and `pairing` and `mentions` make
mentions of the tags. Each step logs its `repairs`.
"""
