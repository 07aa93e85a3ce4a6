"""The solvers are pure functions that compute eigenvalues and eigenvectors from arrays.

A route is one algorithm for doing so, and a pass is one reading of the whole table. The accuracy
promise is the bound on the error of each eigenvalue that `docs/solvers.md` states.
"""
