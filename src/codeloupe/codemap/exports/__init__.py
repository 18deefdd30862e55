"""The map in each export format, one module per format, and the picture that the page shows."""
