"""JSON and JSON Lines, as models and the field's systems write them."""
