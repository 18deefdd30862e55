"""What every feature shares: words, sentences, quantities, dates, Markdown and diffs."""
