"""From a folder, file, git URL or upload to a published generation."""
