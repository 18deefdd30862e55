"""The workflows: delivering, collecting and returning parcels, and admitting couriers."""
