"""A persona: all the settings of a proxy, and how they are read from a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from coplay.errors import BadInput
from coplay.files.settings import Folded, fold, read_toml, validate
from coplay.files.shipped import find
from coplay.human_input.proxy.limits import Limits, Share, Time
from coplay.human_input.proxy.phrases import Phrases
from coplay.human_input.proxy.talk_settings import Every, TalkSettings
from coplay.worlds.poses import Pose
from coplay.worlds.tasks import Role

FORMAT = 1
_LONGEST_CHAIN = 16


def _listed(value: Any) -> Any:
    """A seat option cannot hold a comma, so there a list is written `cook+serve`."""
    return [part for part in value.split("+") if part.strip()] if isinstance(value, str) else value


class Persona(Limits, TalkSettings):
    """It names no file, so it can be pickled, and rebuilt from a recording's header."""

    format: Literal[1] = Field(default=1, description="The version of the file's format.")
    kind: Annotated[Literal["persona"], Folded] = Field(
        default="persona", description="Says that the file is a persona."
    )
    about: str = Field(default="", description="A line on it, for `coplay list` and reports.")
    moves: Annotated[Literal["planned", "stepwise", "random", "none"], Folded] = Field(
        default="planned",
        description="planned: by the fast mind. stepwise: down each recipe in turn, with no model of its "
        "partners and none of the fast mind's code. random: any key. none: no key.",
    )
    favourite_lasts: Every = Field(
        default=None,
        description="If set, it works on one dish alone and tells nobody which. This is the mean time until "
        "it changes to another.",
    )
    overlooks: Share = Field(
        default=0, description="The share of orders that it does not notice until a message names their dish."
    )
    blind_when: Annotated[tuple[Annotated[Pose, Folded], ...], BeforeValidator(_listed)] = Field(
        default=(),
        description="Each game draws two of these. It overlooks the orders that open while it is so: "
        "`working` at a board or a cooker, or facing `north`, `south`, `east` or `west`.",
    )
    misfetches: Share = Field(
        default=0,
        description="With `stepwise` moves, how often it goes for a wrong ingredient, and sets it aside.",
    )
    leaves: Annotated[
        tuple[Annotated[Literal["prep", "cook", "plate", "serve", "tidy"], Folded], ...],
        BeforeValidator(_listed),
    ] = Field(
        default=(), description="The work that it never does: `prep`, `cook`, `plate`, `serve` or `tidy`."
    )
    read_pause: Time = Field(
        default=0,
        description="How long it stands still to read a message, or each dish that one names.",
    )
    roles: Annotated[tuple[Annotated[Role, Folded], ...], BeforeValidator(_listed)] = Field(
        default=(),
        description="It does only `prep`, `cook` or `serve` work. Several roles each get an equal part of "
        "the game. In a kitchen with no such work it does all work.",
    )


def load_persona(path: Path, options: Mapping[str, Any] | None = None) -> Persona:
    """The persona in a file, with a seat's options laid over it."""
    return persona_from(_table(path, ()), options or {}, f"Seat {path.stem!r}")


def persona_from(settings: Mapping[str, Any], options: Mapping[str, Any], where: str) -> Persona:
    """The persona with these resolved settings, and a seat's options laid over them."""
    given = _with_phrases({fold(key): value for key, value in options.items()}, Path(), where)
    return validate(Persona, {**settings, **given}, where)


def _table(path: Path, heirs: tuple[Path, ...]) -> dict[str, Any]:
    """A file's settings, over those of the persona that it is `like`."""
    if len(heirs) > _LONGEST_CHAIN:
        raise BadInput(
            f"{heirs[0]}: like: these personas are like each other in a circle. Remove one `like`."
        )
    table = read_toml(path)
    if fold(table.get("kind")) != "persona":
        raise BadInput(f'{path}: this is not a persona. One begins with kind = "persona".')
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        raise BadInput(
            f"{path}: the persona is in format {version}, and this coplay reads up to format {FORMAT}. "
            "Upgrade coplay."
        )
    table = _with_phrases(table, path.parent, path)
    if (like := table.pop("like", None)) is not None:
        parent = _named(like, "human_input", "persona", path.parent, f"{path}: like")
        table = _table(parent, (*heirs, path)) | {"about": ""} | table
    validate(Persona, table, path)
    return table


def _with_phrases(table: dict[str, Any], beside: Path, where: object) -> dict[str, Any]:
    """The table with the phrases themselves in place of their file's name."""
    if isinstance(name := table.get("phrases", {}), Mapping):
        return table
    path = _named(name, "human_input/phrases", "phrase set", beside, f"{where}: phrases")
    return table | {"phrases": validate(Phrases, read_toml(path), path)}


def _named(name: object, folder: str, noun: str, beside: Path, where: str) -> Path:
    if not isinstance(name, str):
        raise BadInput(f"{where}: give a shipped name or a file, in quotes.")
    try:
        return find(name, folder, noun, beside)
    except BadInput as error:
        raise BadInput(f"{where}: {error}") from None
