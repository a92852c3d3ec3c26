"""Files of the original NetGent to workflows."""
