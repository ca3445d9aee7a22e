"""The status panel: its fields, the edits that change them, and what a tracker reads. No torch."""
