"""What each rule of grammar.ebnf means. Each class extends the last, from `Builder` to `Loops`."""
