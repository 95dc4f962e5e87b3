"""The sentence selector: its network, its examples and its training."""
