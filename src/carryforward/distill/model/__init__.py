"""The model's pass: what it is shown, what it is asked, how its answers are checked, and what they change."""
