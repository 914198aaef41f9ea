"""Cleaning: from whatever a model wrote, in plaintext or JSON, to the input's words with well-formed tags.

1. `read` turns the file into lines of `tokens`, each a word with its tags.
2. `align` finds each document by its content, and links the answer's tokens to the input's words.
3. `placement` and `punctuation` move tags and empty nodes (zeros, written `##`) to the linked words.
4. `partners` and `mentions` pair the tags into mentions. Every step logs its `repairs`.
"""
