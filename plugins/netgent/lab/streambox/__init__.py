"""A streaming site with sign-in, profiles, a PIN, a consent banner, a hub and a player."""
