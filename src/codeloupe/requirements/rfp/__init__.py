"""A solicitation: its key facts, and how well a library of past work answers it."""
