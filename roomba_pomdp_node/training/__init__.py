"""Making a guide for the room, offline."""
