"""Runners make caches and run batches. `base.py` is their interface; `choice.py` picks one."""
