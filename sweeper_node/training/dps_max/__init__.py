"""Trains the network of `dps_max`, which serves one map."""
