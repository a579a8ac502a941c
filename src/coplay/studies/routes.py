"""The web application. A participant is known by their token alone, and the researcher by a secret."""

import asyncio
import csv
import io
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import WSMsgType, web

from coplay.errors import BadInput, Failure
from coplay.experiments.table import csv_cell
from coplay.studies import posts
from coplay.studies.matchmaker import Matchmaker
from coplay.studies.overview import overview
from coplay.studies.pages import consent_text, ending_page, front_page, page_of
from coplay.studies.records import Participant
from coplay.studies.recruitment import PAYMENT_COLUMNS, read_link
from coplay.studies.running import RunningStudy, recently
from coplay.studies.schedule import partners_of
from coplay.web import site
from coplay.web.page import converse

_STATIC = Path(__file__).with_name("static")
_MOST_ECHOES = 20
_ECHO_S = 15
_SENT_BEFORE = (
    "You had already sent that page from another tab. The first answers were kept, and these were not."
)
_AGREED_BEFORE = (
    "You had already agreed in another tab, and what you did there is saved. To stop, or to have it erased, "
    "use the link at the foot of this page."
)


def application(run: RunningStudy, matchmaker: Matchmaker, secret: str) -> web.Application:
    """A running study's pages and its API. The researcher's part asks for `secret`."""
    routes = _Routes(run, matchmaker, secret)
    pages = {"/": _STATIC / "participant.html", "/researcher": _STATIC / "researcher.html"}
    app = site.application(run.boards.sheets, pages)
    app.middlewares.append(routes.guarded)
    app.add_routes(
        [
            web.get("/api/study", routes.front),
            web.get("/api/echo", _echo),
            web.post("/api/leave", routes.leave),
            web.post("/api/consent", routes.consent),
            web.get("/api/consent", routes.agreed),
            web.get("/api/step", routes.step),
            web.post("/api/step", routes.submit),
            web.get("/api/play", partial(converse, find=matchmaker.page_of)),
            web.post("/api/rating", routes.rate),
            web.post("/api/withdraw", routes.withdraw),
            web.get("/api/overview", routes.overview),
            web.get("/api/payments.csv", routes.payments),
        ]
    )
    return app


class _Routes:
    def __init__(self, run: RunningStudy, matchmaker: Matchmaker, secret: str) -> None:
        self._running, self._matchmaker, self._secret = run, matchmaker, secret

    @web.middleware
    async def guarded(self, request: web.Request, handler: site.Handler) -> web.StreamResponse:
        """Only a refusal that was worded for the participant reaches them."""
        try:
            return await handler(request)
        except Failure as error:
            self._running.complain(str(error), recently())
            return web.Response(status=503, text="The server could not save that. Please try again.")

    async def front(self, request: web.Request) -> web.Response:
        return web.json_response(await front_page(self._running, request.query))

    async def leave(self, request: web.Request) -> web.Response:
        run, outcome = self._running, posts.Departure.model_validate_json(await request.read()).outcome
        if not await run.stored(run.store.take_back_consent, site.bearer(request)):
            return web.json_response(await self._page(request) | {"notice": _AGREED_BEFORE})
        await run.stored(run.store.count_departure, outcome)
        return web.json_response(ending_page(run.study, outcome, run.study.file.codes[outcome]))

    async def consent(self, request: web.Request) -> web.Response:
        run, sent = self._running, posts.Consent.model_validate_json(await request.read())
        named = {run.study.file.recruitment_parameter: sent.recruit} if sent.recruit else {}
        try:
            recruit = read_link(run.study, sent.parameters | named)._replace(parameters=sent.parameters)
            joined = await run.stored(
                run.store.enrol, run.study, sent.token, recruit, consent_text(run.study)
            )
        except BadInput as error:
            raise web.HTTPConflict(text=str(error)) from None
        return web.json_response(await page_of(run, joined))

    async def agreed(self, request: web.Request) -> web.Response:
        run, participant = self._running, await self._participant(request)
        return web.json_response({"consent": await run.stored(run.store.consent, participant.id)})

    async def step(self, request: web.Request) -> web.Response:
        return web.json_response(await self._page(request))

    async def submit(self, request: web.Request) -> web.Response:
        """A post for any step but the present one changes nothing, and is shown the present page."""
        run, participant = self._running, await self._participant(request)
        sent, step = posts.Submission.model_validate_json(await request.read()), participant.at
        if sent.step == participant.step and step.kind == "instructions":
            await run.stored(run.store.submit, participant, None)
        elif sent.step == participant.step and step.kind == "form":
            form = run.study.questionnaires[step.form]
            try:
                answers = form.checked(sent.answers, [met.hat for met in partners_of(participant.steps)])
            except BadInput as error:
                raise web.HTTPBadRequest(text=str(error)) from None
            await run.stored(run.store.submit, participant, answers, form.screens_out(answers))
        # The same answers come twice when a reply was lost, which is no news.
        kept = (await run.stored(run.store.answers, participant.id)).get(sent.step)
        given = {
            name: answer for name, answer in sent.answers.items() if str(answer or "").strip() or answer == 0
        }
        notice = {"notice": _SENT_BEFORE} if kept is not None and kept != given else {}
        return web.json_response(await self._page(request) | notice)

    async def rate(self, request: web.Request) -> web.Response:
        run, participant = self._running, await self._participant(request)
        sent, games = posts.RatingPost.model_validate_json(await request.read()), run.store.games
        rating = sent.rating.model_dump_json()
        if await run.stored(games.rate, participant.id, sent.step, rating):
            for game in self._matchmaker.games:
                game.take_rating(participant.id, sent.rating)
        kept = [game.rating for game in await run.stored(games.of, participant.id) if game.step == sent.step]
        notice = (
            {"notice": _SENT_BEFORE} if any(kept) and rating not in kept and sent.rating.messages() else {}
        )
        return web.json_response(await self._page(request) | notice)

    async def withdraw(self, request: web.Request) -> web.Response:
        sent = posts.Withdrawal.model_validate_json(await request.read())
        await self._matchmaker.withdraw(await self._participant(request), sent.erase)
        return web.json_response(await self._page(request))

    async def overview(self, request: web.Request) -> web.Response:
        self._check_researcher(request)
        return web.json_response(await overview(self._running, self._matchmaker.games))

    async def payments(self, request: web.Request) -> web.Response:
        """It is made in memory, so that people can be paid also when the disk is full."""
        self._check_researcher(request)
        rows = await self._running.stored(self._running.store.recruits.payments, self._running.study)
        columns = list(dict.fromkeys([*PAYMENT_COLUMNS, *(column for row in rows for column in row)]))
        file = io.StringIO()
        cells = ([csv_cell(row.get(column)) for column in columns] for row in rows)
        csv.writer(file).writerows([columns, *cells])
        return web.Response(body=file.getvalue().encode(errors="replace"), content_type="text/csv")

    async def _page(self, request: web.Request) -> dict[str, Any]:
        run, token = self._running, site.bearer(request)
        if participant := await run.stored(run.store.find, token):
            return await page_of(run, participant)
        if (withdrew := await run.stored(run.store.erased, token)) is None:
            raise web.HTTPUnauthorized(text="You have not joined this study.")
        return ending_page(run.study, "erased", run.study.file.withdrawn_code if withdrew else None)

    async def _participant(self, request: web.Request) -> Participant:
        if participant := await self._running.stored(self._running.store.find, site.bearer(request)):
            return participant
        raise web.HTTPUnauthorized(text="You are not in this study.")

    def _check_researcher(self, request: web.Request) -> None:
        if not site.is_secret(site.bearer(request), self._secret):
            raise web.HTTPUnauthorized(text="Open the researcher's link as the server printed it.")


async def _echo(request: web.Request) -> web.WebSocketResponse:
    """Sends a few short messages back, by which a page tests its connection before consent."""
    socket = web.WebSocketResponse(max_msg_size=64, compress=False)
    await socket.prepare(request)
    with suppress(TimeoutError, ConnectionError):
        async with asyncio.timeout(_ECHO_S):
            for _ in range(_MOST_ECHOES):
                if (received := await socket.receive()).type != WSMsgType.TEXT:
                    break
                await socket.send_str(received.data)
    await socket.close()
    return socket
