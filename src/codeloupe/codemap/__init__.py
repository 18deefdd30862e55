"""The architecture map: components, their meaning, and the layers under them."""
