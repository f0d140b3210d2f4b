"""What every group of settings has in common."""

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
