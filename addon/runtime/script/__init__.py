"""Running one call: watching what it writes, stopping it, and settling its outcome."""
