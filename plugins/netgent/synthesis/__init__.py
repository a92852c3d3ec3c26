"""Making and repairing concrete states."""
