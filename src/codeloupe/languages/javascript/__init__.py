"""JavaScript, with JSX."""

FILES = "*.js *.jsx *.mjs *.cjs"
