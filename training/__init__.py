"""Makes the tracker that ships in streaming/panel/adapter: `python -m training`."""
