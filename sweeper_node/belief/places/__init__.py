"""The events that belong to places: their kinds, rates, clocks and daily rhythms."""
