"""Third-party apps, installed on demand, each with a way to ask what really happened."""
