"""From what a model wrote to lines of tokens that carry tags."""
