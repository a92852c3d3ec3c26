from netgent.repository.revisions import Revision
from netgent.states.concrete import Action, ConcreteState, Locator
from netgent.workflow.cues import Target
from netgent.workflow.steps import Click


def revision(button, **more):
    target = Target("Go", "Go")
    action = Action(Click(target), Locator("button", target, "click", button))
    facts = {"app": "shop", "rule_key": "rule", "made_s": 1.0, "proofs": {"live": 1.0}} | more
    state = ConcreteState((), (action,))
    return Revision(name="Pay", cause="drift", means="rule", state=state, **facts)
