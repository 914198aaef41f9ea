"""Cleaning a plaintext or JSON answer: whatever a model wrote, the result has the input's words.

Reading gives lines of tagged tokens (`plaintext_reader`, `json_reader`). `loops` are cut, `passages`
and `documents` find each document by its content, `alignment` links tokens to words, `placement` moves tags
and empty nodes along the links, and `mentions` pairs the tags. Each step logs its `repairs`.
"""
