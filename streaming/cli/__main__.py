"""`python -m streaming.cli` is the `longplay` command."""

from streaming.cli import main

main()
