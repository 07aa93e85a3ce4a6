"""From a table and the choices made on it to the frozen `Fit` record."""
