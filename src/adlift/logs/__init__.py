"""What the logs say of themselves: where they end, and what brings each placement."""
