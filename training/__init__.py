"""Makes the weights that ship in carryforward/distill/weights.json."""
