"""The verbs that the command line and the operators call."""
