"""Django, its REST framework and Django Ninja."""
