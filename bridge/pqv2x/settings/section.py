"""What every group of settings has in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict

MAX_DURATION_S = 86_400


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        validate_default=True,
    )


def keys_given(section: Any) -> dict[str, Any]:
    """What the user set in a section that is yet to be validated."""
    if isinstance(section, BaseModel):
        return section.model_dump(exclude_unset=True)
    return section if isinstance(section, dict) else {}
