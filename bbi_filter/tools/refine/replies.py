"""A chat completion, from a server or from a file of OpenAI's Batch API."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from bbi_filter.config.loading import read_config
from bbi_filter.errors import InputError
from bbi_filter.tools.refine.verifying import Failure


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class Completion(Struct):
    choices: list[_Choice]

    def content(self) -> str:
        if not self.choices:
            raise Failure("its answer is empty")
        choice = self.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise Failure("it refused", inept=False)
        if choice.finish_reason == "length":
            raise Failure("its answer was cut off; a smaller --context makes shorter parts")
        return choice.message.content or ""


REFUSAL = Completion([_Choice(_Message(), "content_filter")])


class _Response(Struct):
    status_code: int = 200
    body: Any = None


class _Result(Struct):
    custom_id: str
    response: _Response | None


def batch_requests(bodies: Iterable[tuple[str, Mapping[str, Any]]]) -> bytes:
    return msgspec.json.Encoder().encode_lines(
        {"custom_id": name, "method": "POST", "url": "/v1/chat/completions", "body": body}
        for name, body in bodies
    )


def batch_replies(path: Path) -> Iterator[tuple[str, Completion | None]]:
    """Each request's name, with its completion unless the service failed on it."""
    for number, line in enumerate(read_config(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            result = msgspec.json.decode(line, type=_Result)
            done = (
                result.response if result.response and result.response.status_code == 200 else None
            )
            yield result.custom_id, msgspec.convert(done.body, Completion) if done else None
        except (msgspec.DecodeError, RecursionError) as error:
            problem = f"this is no line of a Batch API's output ({error})."
            raise InputError(problem, path, number) from None
