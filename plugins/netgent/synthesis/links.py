"""Finds a link by meaning. Embeddings only rank, so each guess is tried, checked and undone."""

from collections.abc import Callable

from msgspec.structs import replace

from netgent.executor.guide import Perform
from netgent.executor.run import Run
from netgent.states.concrete import Action
from netgent.states.matching import narrow
from netgent.states.naming import is_opposed
from netgent.states.page import Element, Page
from netgent.states.urls import origin_of
from netgent.synthesis.embeddings import closeness
from netgent.synthesis.grounding import pressing
from netgent.synthesis.probing import scene_of, takes
from netgent.synthesis.rematch import is_neighbour, likeness_of
from netgent.workflow.steps import Click, Travel
from netgent.workflow.values import placeholders
from netgent.workflow.words import canonical, word_set

_MOST_TRIES = 2
_RELATED = 0.4
_MOST_LINKS = 300


def _only_leads(link: Element, page: Page) -> bool:
    stays = link.href.startswith("http") and origin_of(link.href) == origin_of(page.url)
    words = set(canonical(f"{link.name} {link.href.partition('//')[2].partition('/')[2]}"))
    acts = words & (word_set("costly") | {"sign_out"})
    return bool(link.name) and not (link.covered or acts) and (link.role == "tab" or stays)


def follow_likely_link(
    action: Action, run: Run, perform: Perform, wanted_next: Callable[[Page], set[str]]
) -> Action | None:
    """`wanted_next` names what a page has of the things that the workflow needs after this step."""
    step, page = action.step, run.sight.page
    if not isinstance(step, Click) or step.how != "click" or placeholders(step):
        return None
    target = step.target
    if target.nth is not None or target.kind == "button" or (target.quoted and not action.likeness):
        return None
    links = [
        e
        for e in narrow(target, page.with_role("link", "tab"), page, run.focus)
        if _only_leads(e, page)
    ]
    links = [e for e in links if not is_opposed(target, e.name)][:_MOST_LINKS]
    links = [e for e in links if not (action.likeness and is_neighbour(action.likeness, e))]
    scores = closeness(target.phrase, [link.name for link in links]) or [0.0] * len(links)
    ranked = sorted(zip(scores, links, strict=True), key=lambda pair: -pair[0])
    already = wanted_next(page)
    guesses = [
        (e, pressing(e, scene_of(run))) for score, e in ranked[:_MOST_TRIES] if score >= _RELATED
    ]
    # Going back could lose what has been typed.
    for link, way in guesses if not run.focus.field else ():
        if not (way and takes(way, run, perform)):
            continue
        arrived = bool(wanted_next(run.sight.page) - already)
        if run.sight.page.url != page.url:
            perform(Action(Travel("back")))
            run.until_quiet()
        if arrived:
            return replace(
                action, locator=way.locator, likeness=likeness_of(link, page, run.plan.secrets.mask)
            )
    return None
