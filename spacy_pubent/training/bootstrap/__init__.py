"""Improving the weak labels where models disagree with them."""
