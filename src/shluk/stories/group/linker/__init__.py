"""The learned linker: the default method for stories."""
