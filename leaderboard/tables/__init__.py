"""A phase's tables: `board` gathers what a reader may see, `catalog` lists them, `html` shows them."""
