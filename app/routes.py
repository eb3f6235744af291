"""From an address to a screen, and from a button to its action."""

from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, cast, get_args

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from itsc.app.desks import Desk, Desks
from itsc.app.forms import Form
from itsc.app.pages import render
from itsc.app.receiving import received
from itsc.app.screens import decide, files, fix, keep, match, setup, start
from itsc.app.visits import Done, Screen, Visit
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.languages import LanguageCode, speaking, speaking_for
from itsc.schemas.settings import FILE_NAME
from itsc.sql.opening import store_path
from itsc.tasks.alerts.failures import safe_to_log
from itsc.tasks.programme.syncing import sync_warnings
from itsc.tasks.programme.watching import is_in_use
from itsc.text.catalogue import say

SCREENS: dict[str, Screen] = {
    name: screen
    for module in (start, setup, files, match, fix, decide, keep)
    for name, screen in module.SCREENS.items()
}


def routes(root: str, desks: Desks) -> Starlette:
    def desk_of(request: Request) -> Desk:
        if (desk := desks.by_key.get(request.path_params["key"])) is None:
            raise HTTPException(404)
        return desk

    def enter(request: Request) -> Response:
        return RedirectResponse(f"{desks.latest.key}/{_first_screen(desks, desks.latest)}", 303)

    def progress(request: Request) -> Response:
        desk = desk_of(request)
        doing, done, total = desk.progress
        if not desk.is_running:
            return JSONResponse({"busy": is_in_use(desk.folder)})
        with speaking_for(desk.folder):
            return JSONResponse({"busy": True, "doing": say(doing), "part": done / (total or 1)})

    async def screen(request: Request) -> Response:
        desk, name = desk_of(request), request.path_params["screen"]
        if name not in SCREENS or (desk is desks.home and name not in start.SCREENS):
            raise HTTPException(404)
        visit = Visit(desks, desk, Form(FormData(list[Any](request.query_params.multi_items()))))
        with _language(request, desk):
            if request.method != "POST":
                return await run_in_threadpool(_show, name, visit)
            try:
                async with received(request) as form:
                    return await run_in_threadpool(_act, name, replace(visit, form=form), request)
            except ItscError as error:
                return await run_in_threadpool(_show, name, visit, error)

    def astray(request: Request, error: Exception) -> Response:
        with speaking_for(desks.latest.folder):
            return PlainTextResponse(say("app.astray"), getattr(error, "status_code", 500))

    inside = [
        Route("/", enter),
        # Some installers link a package's files, and do not copy them.
        Mount("/static", StaticFiles(packages=[("itsc.app", "static")], follow_symlink=True)),
        Route("/{key}/progress", progress),
        Route("/{key}/{screen}", screen, methods=["GET", "POST"]),
    ]
    return Starlette(
        routes=[Mount(root, routes=inside)], exception_handlers={404: astray, 500: astray}
    )


def _first_screen(desks: Desks, desk: Desk) -> str:
    if desk is desks.home:
        return "start"
    return "decide" if store_path(desk.folder).exists() else "setup"


def _language(request: Request, desk: Desk) -> AbstractContextManager[None]:
    """The programme's or, before there is one, the one asked for or the browser's."""
    if (desk.folder / FILE_NAME).exists():
        return speaking_for(desk.folder)
    asked = request.query_params.get("language") or request.headers.get("accept-language", "")[:2]
    return speaking(cast(LanguageCode, asked) if asked in get_args(LanguageCode) else "en")


def _act(name: str, visit: Visit, request: Request) -> Response:
    try:
        if (action := SCREENS[name].actions.get(visit.form.text("do"))) is None:
            raise UsageError("app.out_of_date")
        with visit.desk.acting, safe_to_log(visit.folder):
            done = action(visit)
    except ItscError as error:
        return _show(name, visit, error)
    if not isinstance(done, Done):
        return done or _show(name, visit)
    desk = done.desk or visit.desk
    desk.notices = list(done.notices)
    if done.run:
        desk.run()
    to = done.to or (_first_screen(visit.desks, desk) if done.desk else name)
    query = f"?{request.url.query}" if to == name and request.url.query else ""
    # Without a fragment of its own, the browser would keep the form's, and hide the notices.
    return RedirectResponse(f"../{desk.key}/{to}{query}#top", 303)


def _show(name: str, visit: Visit, error: ItscError | None = None) -> Response:
    screen, desk = SCREENS[name], visit.desk
    faults, snapshot, busy = sync_warnings(desk.folder), None, desk.is_running
    try:
        snapshot, busy = desk.snapshot() if screen.needs_snapshot else (None, busy)
    except ItscError as fault:
        faults.append(fault.message)
    visit, faults = replace(visit, snapshot=snapshot), faults + desk.faults
    state = {"notices": desk.notices, "faults": faults, "busy": busy, "tab": screen.tab or name}
    try:
        with safe_to_log(desk.folder):
            if isinstance(shown := screen.show(visit), Response):
                return shown
            page = render(name, visit, error, **state, **shown)
    except ItscError as fault:
        faults.append(fault.message)
        page = render("frame", visit, error, **state)
    # A page that is reloaded when the run ends must still say what was done.
    if not busy:
        desk.notices = []
    return HTMLResponse(page, 400 if error else 200)
