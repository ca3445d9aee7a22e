"""What recall finds, what it leaves alone, and what it costs."""
