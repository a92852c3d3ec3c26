import pytest

from netgent.repository.revisions import open_repository
from netgent.synthesis.embeddings import closeness
from tests.sites import check_password, note, sign_in_page

RULES = """
    states:
      - name: Sign in
        when: the sign-in form is shown
        do:
          - Type {{email}} into the email field
          - Type {{password}} into the password field
          - Click the sign-in button
      - name: PIN
        when: the page asks for a PIN
        do: Type {{pin}} into the PIN field and press Enter
      - name: Profile
        when: the page says "Who's watching?"
        do: Choose the profile {{profile}}
      - name: Done
        when: the page says "Thanks"
        end: true
    """
PIN = "<form method=post action=/unlock><label>PIN <input type=password name=pin></label></form>"


def profiles(heading="Who's watching?"):
    buttons = "".join(f"<button name=who value={n}>{n}</button>" for n in ("Ada", "Bob"))
    return f"<h1>{heading}</h1><form method=post action=/choose>{buttons}</form>"


@pytest.fixture
def made(project):
    project.env["NETGENT_SECRET_PIN"] = "4812"
    project.site.pages = {
        "/": sign_in_page(),
        "/session": check_password,
        "/home": profiles(),
        "/unlock": (303, "/profiles"),
        "/profiles": profiles(),
    }
    assert project.write(RULES, profile="Ada").made().synthesized == ("Sign in", "Profile", "Done")
    return project


def changes(report):
    return report.synthesized, report.repaired


def revisions(project):
    with open_repository(project.settings.database_url) as repository:
        return repository.revisions()


def test_one_program_is_reused_and_serves_every_value_of_a_parameter(made):
    again = made.made(profile="Bob")
    assert (changes(again), len(again.runs)) == (((), ()), 1)
    assert made.site.posts("/choose")[-1] == {"who": "Bob"}


def test_going_to_a_new_look_and_back_costs_one_repair_of_one_state(made):
    old = made.site.pages["/"]
    made.site.pages["/"] = sign_in_page("<div class=x7><button>Continue</button></div>")
    assert made.replay().outcome == "drifted"
    assert changes(made.made()) == ((), ("Sign in",))
    made.site.pages["/"] = old
    assert made.replay().ok
    first, second = [revision for revision in revisions(made) if revision.name == "Sign in"]
    assert (second.parent, second.cause, second.means) == (first.id, "drift", "re-match")
    assert second.state.actions[:2] == first.state.actions[:2]


@pytest.mark.slow
def test_a_failed_repair_keeps_the_last_good_program_and_leaves_a_report(made):
    before, old = revisions(made), made.site.pages["/"]
    made.site.pages["/"] = sign_in_page("<button>Close my account</button>")
    report = made.synthesize()
    assert 'flow.yaml:12: state "Sign in", step 3' in report.reason
    kept = {path.name for path in made.stored() if "failures" in path.parts}
    assert kept == {"page.png", "page.json", "report.txt"}
    assert revisions(made) == before
    made.site.pages["/"] = old
    assert made.replay().ok


@pytest.mark.slow
def test_editing_a_rule_makes_that_rule_alone_and_workflows_of_an_app_share_the_rest(made):
    edited = RULES.replace("Choose the profile {{profile}}", "Click Bob").replace("Done", "Over")
    made.write(edited)
    assert changes(made.made()) == (("Profile",), ())


@pytest.mark.slow
def test_a_quoted_cue_follows_a_rewording_but_not_a_change_of_meaning(made):
    made.site.pages["/home"] = profiles("Who is watching?")
    assert changes(made.made()) == ((), ("Profile",))
    made.site.pages["/home"] = profiles("Who is leaving?")
    assert made.synthesize().outcome == "drifted"


def test_a_branch_too_rare_to_meet_again_is_made_from_its_snapshot(made):
    def pin_revision():
        return next(revision for revision in revisions(made) if revision.name == "PIN")

    made.site.pages["/home"] = PIN
    assert made.replay().outcome == "drifted"
    made.site.pages["/home"] = profiles()
    assert changes(made.made()) == (("PIN",), ())
    assert not pin_revision().proofs
    made.site.pages["/home"] = PIN
    assert made.replay().runs[0].path == ("Sign in", "PIN", "Profile", "Done")
    assert made.site.posts("/unlock") == [{"pin": "4812"}]
    made.site.pages["/home"] = profiles()
    made.made()
    assert list(pin_revision().proofs) == ["live"]


@pytest.mark.slow
def test_a_control_that_stood_beside_a_removed_one_does_not_take_its_place(project):
    project.site.pages["/"] = note("Save", "/save") + note("Save as template", "/template")
    project.steps("Click Save").made()
    project.site.pages["/"] = note("Save as template", "/template")
    assert project.synthesize().outcome == "drifted"
    assert project.site.posts() == ["/save"] * 2


@pytest.mark.skipif(closeness("a", ["b"]) is None, reason="needs `netgent embeddings`")
@pytest.mark.slow
def test_a_link_is_found_by_meaning_only_if_it_leads_where_the_workflow_goes_on(project):
    links = "<a href=/1>Weather</a> <a href=/2>Films</a> <a href=/3>Recipes</a>"
    project.site.pages = {"/": links, "/2": note("Watch trailer", "/trailer")}
    project.steps("Go to Movies", "Click Watch trailer").made()
    assert project.site.posts() == ["/trailer"] * 2
    assert project.steps("Go to Cinema", "Click Rent").synthesize().outcome == "drifted"
