"""The site's routes."""

import hashlib
from collections.abc import Awaitable, Callable
from pathlib import Path
from random import Random

import jinja2
import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from netgent.lab.installs import NpmPackages
from netgent.lab.playback import Heartbeat
from netgent.lab.streambox import catalog
from netgent.lab.streambox.state import Session, SiteState
from netgent.lab.streambox.visits import Opening, Segment
from netgent.lab.video import SEGMENT_S, VIDEO

# On a slow link, 1.7.5 aborts its requests for ever if a seek comes as it changes quality.
HLS_JS = NpmPackages(("hls.js@1.6.19",))
ACCOUNTS_DOMAIN = "@example.org"
PASSWORD = "open-sesame@42"
PIN = "739184"
PROFILES = ("Ada", "Grace", "Kids")
GUIDE_PAGES = 3
GUIDE_ROWS = 8
COOKIE = "sid"

HERE = Path(__file__).parent
TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(HERE / "templates"), autoescape=True)

Handler = Callable[[Request, Session], Awaitable[Response]]


def generated_name(name: str, build: str = "classic") -> str:
    """A class name or id as a CSS-in-JS build would make it."""
    return "css-" + hashlib.sha256(f"{build}:{name}".encode()).hexdigest()[:7]


class Pages:
    def __init__(self, state: SiteState) -> None:
        self.state = state
        self.media = VIDEO.folder()
        self.streams = StaticFiles(directory=self.media / "hls")

    def app(self) -> Starlette:
        hls_js = HLS_JS.folder() / "node_modules/hls.js/dist"
        return Starlette(
            routes=[
                self._route("/login", self.login, "GET", "POST"),
                self._route("/profiles", self.profiles, "GET", "POST"),
                self._route("/pin", self.pin, "GET", "POST"),
                self._route("/help", self.help, "GET"),
                self._route("/guide", self.guide, "GET"),
                self._route("/api/consent", self.consent, "POST"),
                self._route("/", self.home, "GET", gated=True),
                self._route("/browse/{section}", self.browse, "GET", gated=True),
                self._route("/watch/{video:int}", self.watch, "GET", gated=True),
                self._route("/stream/{video:int}/{file:path}", self.stream, "GET", gated=True),
                self._route("/api/heartbeat", self.heartbeat, "POST", gated=True),
                Route("/assets/site.css", self.stylesheet),
                Route("/media/preview.mp4", lambda _: FileResponse(self.media / "preview.mp4")),
                Mount("/media/thumbnails", StaticFiles(directory=self.media / "thumbnails")),
                Mount("/assets/hls", StaticFiles(directory=hls_js)),
                Mount(
                    "/assets",
                    StaticFiles(packages=[("netgent.lab", "static"), (__package__, "static")]),
                ),
            ]
        )

    async def login(self, request: Request, session: Session) -> Response:
        if request.method == "GET":
            return self._page("login", request, session)
        form = await request.form()
        email = str(form.get("email", ""))
        accepted = email.endswith(ACCOUNTS_DOMAIN) and form.get("password") == PASSWORD
        session.add("sign_ins", accepted)
        if not accepted:
            return self._page("login", request, session, refused=True, email=email)
        session.note(email=email)
        return _redirect("/")

    async def profiles(self, request: Request, session: Session) -> Response:
        if session.visit.email is None:
            return _redirect("/")
        chosen = (await request.form()).get("profile")
        if chosen not in PROFILES:
            return self._page("profiles", request, session, profiles=PROFILES)
        session.note(profile=chosen, pin_asked=self.state.draw_pin(str(chosen)))
        return _redirect("/")

    async def pin(self, request: Request, session: Session) -> Response:
        if session.next_gate() != "/pin":
            return _redirect("/")
        if request.method == "GET":
            return self._page("pin", request, session)
        accepted = (await request.form()).get("pin") == PIN
        session.add("pin_attempts", accepted)
        return _redirect("/") if accepted else self._page("pin", request, session, refused=True)

    async def help(self, request: Request, session: Session) -> Response:
        return self._page("help", request, session)

    async def guide(self, request: Request, session: Session) -> Response:
        pages = {str(number): number for number in range(1, GUIDE_PAGES + 1)}
        page = pages.get(request.query_params.get("page", "1"))
        if page is None:
            raise HTTPException(404)
        rows = catalog.listing("series", GUIDE_ROWS, Random(page))
        return self._page("guide", request, session, rows=rows, page=page, last=GUIDE_PAGES)

    async def consent(self, request: Request, session: Session) -> Response:
        session.note(consent=(await request.json())["choice"])
        return Response(status_code=204)

    async def home(self, request: Request, session: Session) -> Response:
        rows = {name: catalog.listing(name, 4, session.random) for name in catalog.SECTIONS}
        return self._page("home", request, session, rows=rows)

    async def browse(self, request: Request, session: Session) -> Response:
        section = request.path_params["section"]
        if section not in catalog.SECTIONS:
            raise HTTPException(404)
        videos = catalog.listing(section, 12, session.random)
        session.section, session.listed = section, tuple(video.id for video in videos)
        return self._page("browse", request, session, section=section, videos=videos)

    async def watch(self, request: Request, session: Session) -> Response:
        video = catalog.programme(request.path_params["video"])
        if video is None:
            raise HTTPException(404)
        rank = session.listed.index(video.id) + 1 if video.id in session.listed else None
        session.add("openings", Opening(video.id, session.section, rank))
        related = catalog.listing(session.section or "movies", 4, session.random)
        return self._page("watch", request, session, video=video, videos=related)

    async def stream(self, request: Request, session: Session) -> Response:
        file = Path(request.path_params["file"])
        response = await self.streams.get_response(str(file), request.scope)
        if file.suffix == ".m4s":
            video = request.path_params["video"]
            session.add("segments", Segment(video, file.parent.name, int(file.stem) * SEGMENT_S))
        return response

    async def heartbeat(self, request: Request, session: Session) -> Response:
        session.add("heartbeats", msgspec.json.decode(await request.body(), type=Heartbeat))
        return Response(status_code=204)

    async def stylesheet(self, request: Request) -> Response:
        return Response(self._render("site.css"), media_type="text/css")

    def _route(self, path: str, handler: Handler, *methods: str, gated: bool = False) -> Route:
        async def endpoint(request: Request) -> Response:
            key = request.cookies.get(COOKIE, "")
            is_new = key not in self.state.sessions
            if is_new:
                key = self.state.new_session()
            session = self.state.sessions[key]
            gate = session.next_gate() if gated else None
            response = _redirect(gate) if gate else await handler(request, session)
            if is_new:
                response.set_cookie(COOKIE, key, httponly=True)
            return response

        return Route(path, endpoint, methods=methods)

    def _page(self, name: str, request: Request, session: Session, **values: object) -> Response:
        session.add("pages", request.url.path)
        html = self._render(
            f"{name}.html",
            path=request.url.path,
            visit=session.visit,
            sections=catalog.SECTIONS,
            banner_delay_s=session.banner_delay_s(self.state.behaviour.banner),
            **values,
        )
        return Response(html, media_type="text/html", headers={"Cache-Control": "no-store"})

    def _render(self, template: str, **values: object) -> str:
        look = self.state.behaviour.look
        return TEMPLATES.get_template(template).render(
            look=look, login_name=lambda name: generated_name(f"login {name}", look), **values
        )


def _redirect(path: str) -> Response:
    return RedirectResponse(path, status_code=303)


TEMPLATES.globals["name"] = generated_name
