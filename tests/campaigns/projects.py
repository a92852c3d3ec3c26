"""A project folder with two small workflows, for tests to write campaigns into."""

from pathlib import Path
from textwrap import dedent

from netgent.pipeline.campaigns import Overrides, plan_file

WATCH = """
app: tube
category: video-on-demand
start: "{{base_url}}/watch/{{video}}"
params: {base_url: "https://tube.test", video: "1", email: a@example.org}
secrets: [password]
steps: [Play the video]
"""
READ = """
app: news
category: scraping
start: https://news.test/
steps: [Click the first link]
"""


class Project:
    def __init__(self, root: Path):
        self.root = root
        self.write("workflows/video-on-demand/watch.yaml", WATCH)
        self.write("workflows/scraping/read.yaml", READ)

    def write(self, name, text):
        path = self.root / "include" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
        return path

    def plan(self, text, period="monday", **overrides):
        return plan_file(self.write("campaigns/c.yaml", text), Overrides(**overrides), period)
