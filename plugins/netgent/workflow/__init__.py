"""Plain-language rules to an NFA."""
