"""Requirements: finding them in documents, tracing them to code, and analysing an RFP."""
