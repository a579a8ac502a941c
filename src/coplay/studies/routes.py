"""The web application. A participant is known by their token alone, and the researcher by a secret."""

import asyncio
import hmac
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import WSMsgType, web
from pydantic import ValidationError

from coplay.errors import BadInput, Failure
from coplay.experiments.table import write_csv
from coplay.studies import wire
from coplay.studies.live_game import LiveGame
from coplay.studies.overview import overview
from coplay.studies.page_socket import PageSocket
from coplay.studies.pages import consent_text, front_page, page_of
from coplay.studies.running import RunningStudy
from coplay.studies.schedule import partners_of
from coplay.studies.store import Participant, Store

_WEB = Path(__file__).with_name("web")
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_HELLO_S = 10
_HEARTBEAT_S = 6


def application(run: RunningStudy, games: dict[str, LiveGame], secret: str) -> web.Application:
    routes = _Routes(run, games, secret)
    app = web.Application(client_max_size=wire.MAX_BYTES, middlewares=[routes.guarded])
    app.add_routes(
        [
            web.get("/", routes.file),
            web.get("/{name:researcher}", routes.file),
            web.get("/web/{name}", routes.file),
            web.get("/sprites/{name}.png", routes.sheet),
            web.get("/api/study", routes.front),
            web.post("/api/consent", routes.consent),
            web.get("/api/step", routes.step),
            web.post("/api/step", routes.submit),
            web.get("/api/play", routes.play),
            web.get("/api/overview", routes.overview),
            web.get("/api/payments.csv", routes.payments),
        ]
    )
    return app


class _Routes:
    def __init__(self, run: RunningStudy, games: dict[str, LiveGame], secret: str) -> None:
        self._running, self._games, self._secret = run, games, secret
        self._files = {path.name: path.read_bytes() for path in _WEB.iterdir() if path.suffix in _TYPES}

    @web.middleware
    async def guarded(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        """Only a refusal that was worded for the participant reaches them."""
        try:
            response = await handler(request)
        except ValidationError:
            response = web.Response(status=400, text="That was not understood. Please reload the page.")
        except Failure as error:
            self._running.complain(str(error))
            response = web.Response(status=503, text="The server could not save that. Please try again.")
        if not response.prepared:
            response.headers.update(_HEADERS)
            response.headers.setdefault("Cache-Control", "no-store")
        return response

    async def file(self, request: web.Request) -> web.Response:
        name = request.match_info.get("name", "participant")
        name += "" if "." in name else ".html"
        if name not in self._files:
            raise web.HTTPNotFound
        return web.Response(body=self._files[name], content_type=_TYPES[Path(name).suffix], charset="utf-8")

    async def sheet(self, request: web.Request) -> web.Response:
        if not (sheet := self._running.boards.sheets.get(request.match_info["name"])):
            raise web.HTTPNotFound
        return web.Response(body=sheet, content_type="image/png", headers={"Cache-Control": "max-age=86400"})

    async def front(self, request: web.Request) -> web.Response:
        return web.json_response(await front_page(self._running))

    async def consent(self, request: web.Request) -> web.Response:
        run, sent = self._running, wire.Consent.model_validate_json(await request.read())
        recruit = (sent.recruit or "").strip() or None
        try:
            joined = await run.stored(
                run.store.enrol, run.study, sent.token, recruit, consent_text(run.study)
            )
        except BadInput as error:
            raise web.HTTPConflict(text=str(error)) from None
        return web.json_response(await page_of(run, joined, None))

    async def step(self, request: web.Request) -> web.Response:
        participant = await self._participant(request)
        return web.json_response(await page_of(self._running, participant, self._games.get(participant.id)))

    async def submit(self, request: web.Request) -> web.Response:
        """A post for any step but the present one changes nothing, and is shown the present page."""
        run, participant = self._running, await self._participant(request)
        sent, step = wire.Submission.model_validate_json(await request.read()), participant.at
        if sent.step == participant.step and step.kind == "instructions":
            await run.stored(run.store.submit, participant, None)
        elif sent.step == participant.step and step.kind == "form":
            hats = [met.hat for met in partners_of(participant.steps)]
            try:
                answers = run.study.questionnaires[step.form].checked(sent.answers, hats)
            except BadInput as error:
                raise web.HTTPBadRequest(text=str(error)) from None
            await run.stored(run.store.submit, participant, answers)
        return await self.step(request)

    async def play(self, request: web.Request) -> web.WebSocketResponse:
        # Compression would cost more than the tick does.
        socket = web.WebSocketResponse(max_msg_size=wire.MAX_BYTES, compress=False, heartbeat=_HEARTBEAT_S)
        await socket.prepare(request)
        link = PageSocket(socket)
        pump = asyncio.create_task(link.pump())
        try:
            first = await socket.receive(_HELLO_S)
            if first.type == WSMsgType.TEXT and (
                live := await self._seat(wire.PageHello.model_validate_json(first.data), link)
            ):
                await _listen(socket, link, live)
        except (ValidationError, TimeoutError):
            link.close({"phase": "refused"})
        finally:
            link.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(pump, _HELLO_S)
        return socket

    async def overview(self, request: web.Request) -> web.Response:
        self._check_researcher(request)
        return web.json_response(await overview(self._running, self._games))

    async def payments(self, request: web.Request) -> web.Response:
        self._check_researcher(request)
        return web.Response(
            body=await self._running.stored(_payments, self._running.store), content_type="text/csv"
        )

    async def _seat(self, hello: wire.PageHello, link: PageSocket) -> LiveGame | None:
        """The participant's game under way, or else a new one."""
        run = self._running
        participant = await run.stored(run.store.find, hello.token)
        if participant is None or participant.step != hello.step or participant.at.kind != "game":
            link.close({"phase": "moved"})
            return None
        while live := self._games.get(participant.id):
            if live.resumable and live.participant.step == hello.step:
                live.attach(link)
                return live
            await live.dismiss()
        if run.stopping or run.is_crowded:
            link.close({"phase": "crowded"})
            return None
        self._games[participant.id] = live = LiveGame(run, participant, link, hello.briefing)
        live.task.add_done_callback(lambda _: self._games.pop(participant.id))
        return live

    async def _participant(self, request: web.Request) -> Participant:
        if participant := await self._running.stored(self._running.store.find, _bearer(request)):
            return participant
        raise web.HTTPUnauthorized(text="You have not joined this study.")

    def _check_researcher(self, request: web.Request) -> None:
        if not hmac.compare_digest(_bearer(request).encode(errors="replace"), self._secret.encode()):
            raise web.HTTPUnauthorized(text="Open the researcher's link as the server printed it.")


async def _listen(socket: web.WebSocketResponse, link: PageSocket, live: LiveGame) -> None:
    """Until the page goes, or sends what it may not."""
    second, count = 0, 0
    try:
        async for received in socket:
            now = int(time.monotonic())
            second, count = now, count + 1 if now == second else 1
            if received.type != WSMsgType.TEXT or count > wire.MAX_A_SECOND:
                link.close({"phase": "refused"})
                return
            if live.link is link:
                live.hear(wire.MESSAGE.validate_json(received.data))
    finally:
        live.detach(link)


def _bearer(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _payments(store: Store) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "payments.csv"
        write_csv(path, ("recruitment_id", "code", "completed", "games_finished"), store.payments())
        return path.read_bytes()
