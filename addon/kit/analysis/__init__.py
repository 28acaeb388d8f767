"""Finding faults in the scene."""
