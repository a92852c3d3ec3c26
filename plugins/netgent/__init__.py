"""Plain-language browser workflows to labelled packet traces."""
