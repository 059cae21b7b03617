"""Work a thing out once for each book, and forget it with the book."""

import functools
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

Subject = TypeVar("Subject")
Answer = TypeVar("Answer")


def remembered(function: Callable[[Subject], Answer]) -> Callable[[Subject], Answer]:
    """`functools.cache` would keep the subject, and all its arrays, alive."""
    answers: WeakKeyDictionary[Subject, Answer] = WeakKeyDictionary()

    @functools.wraps(function)
    def remembering(subject: Subject) -> Answer:
        if subject not in answers:
            answers[subject] = function(subject)
        return answers[subject]

    return remembering
