"""The wiring of one home folder, and the use cases that the interfaces share."""
