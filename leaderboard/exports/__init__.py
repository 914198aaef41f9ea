"""What a phase can be downloaded as: the findings pack, the counted outputs and a static copy."""
