"""The experiments of the DPS-Max slides, and the site that `dps_max` trains on."""
