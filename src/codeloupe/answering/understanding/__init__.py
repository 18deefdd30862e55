"""Reading a question: what it wants, what it refers to, its parts and its typing errors."""
