"""How often the status panel is right, and what an update costs."""
