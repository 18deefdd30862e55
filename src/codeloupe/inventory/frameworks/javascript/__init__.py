"""The frameworks of JavaScript and TypeScript."""

LANGUAGES = ("javascript", "typescript", "tsx", "vue", "svelte", "html")
