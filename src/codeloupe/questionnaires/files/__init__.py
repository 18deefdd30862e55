"""The tables of an Excel or Word file, and writing cells without touching anything else."""
