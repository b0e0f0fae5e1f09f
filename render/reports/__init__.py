"""What the panels show, read between ticks and put into words."""
