"""Trains the network of `deep_r`, which serves every map."""
