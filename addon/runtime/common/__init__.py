"""What the runtime and the kit both use. It is the only part of the runtime that the kit may import."""
