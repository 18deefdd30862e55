"""From the findings of frameworks to the items of an inventory."""
