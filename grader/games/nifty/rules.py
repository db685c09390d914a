"""Nifty Uno's rule options."""

from typing import Any

from pydantic import Field, ValidationInfo, field_validator, model_validator

from grader.games.uno.game import Uno
from grader.games.uno.house_rules import NIFTY
from grader.games.uno.rules import UnoRules

_FIXED = UnoRules.model_validate(NIFTY.options).model_dump(exclude={"turn_limit"})


class NiftyRules(UnoRules):
    table_sizes: list[int] = Field([4])
    """Players may rely on these, so no other size is tested."""

    @model_validator(mode="before")
    @classmethod
    def _start_from_the_assignment(cls, data: Any) -> Any:
        return _FIXED | data if isinstance(data, dict) else data

    @field_validator("table_sizes", mode="before")
    @classmethod
    def _allow_a_single_size(cls, sizes: Any) -> Any:
        return [sizes] if isinstance(sizes, str | int) else sizes

    @field_validator("table_sizes")
    @classmethod
    def _fit_a_table(cls, sizes: list[int]) -> list[int]:
        if not sizes or not all(size in Uno.seats for size in sizes):
            raise ValueError("list one or more sizes from 2 to 10, such as [3, 4]")
        return sizes

    @field_validator(*_FIXED)
    @classmethod
    def _keep_the_assignment(cls, value: Any, info: ValidationInfo) -> Any:
        # `Card.canPlayOn` and `GameState` promise these rules to players.
        if value != _FIXED[str(info.field_name)]:
            raise ValueError("Nifty Uno fixes this rule. Remove the line")
        return value
