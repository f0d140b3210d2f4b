"""An engine that lacks the model of a default runs its nearest, and the results say so."""

from collections.abc import Collection

from pqv2x.engines import nearest_values
from pqv2x.experiment import schema
from pqv2x.measure.notices import Notice, notice
from pqv2x.results.record import dotted
from pqv2x.settings import RunSettings


def with_nearest_models(
    settings: RunSettings, named: Collection[str]
) -> tuple[RunSettings, tuple[Notice, ...]]:
    """The settings that the engine will run, and a warning for each that was changed.

    `named` are the keys that the user gave. They stay as they are, for the engine to refuse. To
    name a `radio.preset` is to name all of its models.
    """
    nearest = {
        key: value
        for key, value in nearest_values(settings).items()
        if key not in named and not (key.startswith("radio.") and "radio.preset" in named)
    }
    if not nearest:
        return settings, ()
    wanted, sections = dotted(settings), settings.model_dump(warnings=False)
    warnings = []
    for key, value in nearest.items():
        section, name = key.split(".")
        sections[section][name] = value
        spelt = str(wanted[key]).lower() if isinstance(wanted[key], bool) else wanted[key]
        warnings.append(
            notice("engine-nearest", engine=settings.engine, key=key, wanted=spelt, nearest=key)
        )
    return schema.validated(sections), tuple(warnings)
