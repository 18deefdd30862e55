"""TypeScript with JSX."""

FILES = "*.tsx"
