"""From a requirement to the code that meets it, or to the gap."""
