"""The site's made-up programmes. An id always has the same title; the lists change each time."""

from random import Random

from msgspec import Struct

from netgent.lab.video import THUMBNAILS

VIDEOS_PER_SECTION = 1000
TOWNS = ("Ashford", "Brookvale", "Calder", "Dunmore", "Eastleigh", "Fairhaven", "Glenrock", "Holt")
TITLES = {
    "sports": ("{} v {}: full match", "{} at {}: extended highlights", "Cup final: {} v {}"),
    "movies": ("Last Train from {} to {}", "Between {} and {}", "The {} Letters"),
    "series": ("{} General, season 2", "The {} Files", "From {} to {}, episode 4"),
    "news": ("Floods reach {}", "{} and {} agree on a bridge", "Election night in {}"),
}
SECTIONS = tuple(TITLES)


class Programme(Struct, frozen=True):
    id: int
    title: str
    thumbnail: int


def ids_of(section: str) -> range:
    first = (SECTIONS.index(section) + 1) * VIDEOS_PER_SECTION
    return range(first, first + VIDEOS_PER_SECTION)


def programme(video: int) -> Programme | None:
    section = next((name for name in SECTIONS if video in ids_of(name)), None)
    return _programme(section, video) if section else None


def listing(section: str, count: int, random: Random) -> tuple[Programme, ...]:
    return tuple(_programme(section, video) for video in random.sample(ids_of(section), count))


def _programme(section: str, video: int) -> Programme:
    random = Random(video)
    title = random.choice(TITLES[section]).format(*random.sample(TOWNS, 2))
    return Programme(video, title, video % THUMBNAILS)
