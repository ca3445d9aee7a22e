"""The character and its world: cards, lore, recall and the status panel."""
