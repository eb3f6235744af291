"""How many people have TB at each score, when only some of them were tested."""
