"""The public name of the panel's parser."""

from streaming.panel.schema import parse_panel

__all__ = ["parse_panel"]
