"""Learning from outcomes: fits a curator to the rewards that its notes earned."""
