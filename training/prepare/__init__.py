"""Decode, label and synthesise what the recipes learn from. Only this needs audio libraries."""
