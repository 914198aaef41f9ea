"""Which mention of an answer stands for which gold mention."""
