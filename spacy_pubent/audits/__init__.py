"""Audits of a trained model: attribution, memorisation, gender bias, noise and precision."""
