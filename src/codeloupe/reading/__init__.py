"""Bytes to text, passages and symbols. Nothing here touches the disk or the index."""
