"""Getting objects ready for a game engine or a printer."""
