"""The PyTorch recipes that make the shipped weights."""
