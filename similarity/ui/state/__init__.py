"""What a visitor has given and chosen, and how it reaches widgets, the address and memory."""
