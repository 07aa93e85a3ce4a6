"""The figures that show rows on the components: scores, biplots and the circle."""
