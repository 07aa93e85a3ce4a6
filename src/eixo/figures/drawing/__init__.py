"""Draw each geometry with matplotlib. Every style is set on the artist, never in rcParams."""
