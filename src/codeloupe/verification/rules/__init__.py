"""Rules that compare one claim with its evidence, without a language model."""
