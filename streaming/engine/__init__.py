"""The model, its cache, and the decode loop."""
