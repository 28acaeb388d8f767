"""The stages that turn any parts into one solid. They work on a BMesh that is scaled to a size of about 1."""
