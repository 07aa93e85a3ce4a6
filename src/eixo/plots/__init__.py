"""Generic plotting: a `chart` is made of `marks`, and the back ends `mpl` and `svg` draw it."""
