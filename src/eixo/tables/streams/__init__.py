"""Tables that are read a chunk at a time: large files, sets of files, and Dask collections."""
