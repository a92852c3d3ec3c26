"""The route behind each task's Report link."""

import threading

from airflow.api_fastapi.core_api.security import requires_authenticated
from fastapi import Depends, FastAPI, HTTPException
from fastapi.responses import HTMLResponse

from netgent.airflow.connections import connected
from netgent.errors import NetgentError
from netgent.traces.store import open_store

# Pages quote what sites wrote, so they get an origin of their own, with no hold on the login.
_POLICY = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_environment_lock = threading.Lock()

app = FastAPI(dependencies=[Depends(requires_authenticated())], openapi_url=None)


@app.get("/pages/{key:path}")
def page(key: str) -> HTMLResponse:
    if not key.endswith(".html") or key.startswith("traces/"):
        raise HTTPException(404, "Only reports are served here.")
    try:
        with _environment_lock, connected(store_only=True) as settings:
            store = open_store(settings.store)
        html = store.read(key)
    except NetgentError as error:
        raise HTTPException(404, str(error)) from None
    if html is None:
        raise HTTPException(404, "No such report. A campaign's is written by its task `publish`.")
    return HTMLResponse(html, headers={"Content-Security-Policy": _POLICY})
