"""The metrics. Each gives numerators and denominators for every document; scores come from their sums."""
