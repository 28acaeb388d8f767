"""Making scripts fit to run again: as saved commands, and in the Text Editor."""
