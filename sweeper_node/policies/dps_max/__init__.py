"""DPS-Max (Shah, Jiang, Hart and Stone, 2020): a network for one map gives every cell of it a value as a goal."""
