"""The filter, the search and the controller, which the room and the maps share."""
