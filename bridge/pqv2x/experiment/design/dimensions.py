"""The settings that a search chooses, and the values that each may take."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, get_args

from pqv2x.crypto import catalogue
from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.experiment.compare.designs import CA, SCHEME, SIGNATURE, TODAYS_SCHEME
from pqv2x.experiment.compare.pairs import Case
from pqv2x.experiment.design.algorithms import Shortlist
from pqv2x.experiment.design.task import Task
from pqv2x.experiment.matrix import at
from pqv2x.plugins import Plugin, Registry, Tunable, configurable_plugin, options_of
from pqv2x.protocols import CONGESTION_CONTROLS
from pqv2x.security.registry import SCHEMES
from pqv2x.settings.stations import CertificateDelivery
from pqv2x.tables import Cell

DELIVERY, CONTROL = "security.certificate_delivery", "radio.congestion_control"
REQUESTS, SPACING = "security.certificate_requests", "security.certificate_spacing"
_BITRATE, _ON_NEW_NEIGHBOUR = "radio.bitrate_mbps", "security.certificate_on_new_neighbour"
_SHARE_INTERVAL, _PARTS = "security.share_interval", "security.certificate_parts"

# Each key also takes the deployment's own value. None of them touches what a scheme claims.
TIMING_VALUES: dict[str, tuple[Cell, ...]] = {
    _ON_NEW_NEIGHBOUR: (False, True),
    "security.certificate_interval": (0.45, 0.95, 2.0, 5.0),
    REQUESTS: (False, True),
    SPACING: (1, 3, 6),
}
_SHARE_INTERVALS_S = (0.1, 0.2, 0.3, 0.4, 0.6, 0.8)
_PART_COUNTS = (2, 3, 6)
_BITRATES_MBPS = (4.5, 6.0, 9.0, 12.0, 18.0, 24.0)
_MANDATORY_BITRATES_MBPS = (3, 6, 12)  # every 802.11p unit decodes these
_HIGHEST_MCS = (15, 20)
_DELAY_BUDGETS_S = (0.03, 0.075)


class Dimension(NamedTuple):
    """One setting that the search chooses."""

    key: str
    values: tuple[Cell, ...]
    start: Cell
    usual: tuple[Cell, ...]
    """The values for which no standard would have to change."""
    is_main: bool = False
    """Whether a scheme must have tried it before it may be dropped."""

    def among(self, values: tuple[Cell, ...]) -> "Dimension":
        return self._replace(values=values, start=self.start if self.start in values else values[0])


def given_values(task: Task, key: str) -> tuple[Cell, ...]:
    return task.given[key].values if key in task.given else ()


def usable_names(registry: Registry[Any], task: Task) -> list[str]:
    """Without those that an earlier experiment in this process loaded."""
    covers = task.todays[0].first.plugins.covers
    return [name for name in registry.names() if covers(registry.find(name).module)]


def check_given(task: Task) -> None:
    """No list of the user's may let the search trade a scheme's claim for speed."""
    free = (SCHEME, SIGNATURE, CA, DELIVERY, _SHARE_INTERVAL, _PARTS, *TIMING_VALUES)
    for key, axis in task.given.items():
        own = schema.plugin_key(key)
        tunable = _tunables(configurable_plugin(own[0])).get(key) if own else None
        is_claimed = bool(own) or (key.startswith("security.") and key not in free)
        with at(axis.place):
            if tunable and (outside := [v for v in axis.values if not tunable.covers(v)]):
                declared = ", ".join(map(str, tunable.values))
                raise InputError(
                    f"{key}={outside[0]} is outside the range in which its plugin's claim holds: "
                    f"{declared}."
                )
            if is_claimed and not tunable and len(axis.values) > 1:
                raise InputError(
                    f"{key} may change what a scheme claims, so a search cannot choose it. Give "
                    "it one value" + (", or declare it Tunable." if own else ".")
                )
            if key in (SIGNATURE, CA) and task.standard_only:
                _check_standard(axis.values)
            if key == _BITRATE and task.legacy and {*axis.values} - {*_MANDATORY_BITRATES_MBPS}:
                raise InputError("--legacy allows 3, 6 and 12 Mbit/s, which every unit decodes.")


def _check_standard(names: Sequence[Cell]) -> None:
    for name in filter(None, names):
        if not catalogue.find(str(name), "signature").is_standard:
            raise InputError(f"{name} is not standard or selected, as --standard-only asks.")


def _tunables(plugin: Plugin[Any]) -> dict[str, Tunable]:
    fields = plugin.settings.model_fields if plugin.settings else {}
    return {
        f"plugin.{plugin.name}.{name}": mark
        for name, described in fields.items()
        for mark in described.metadata
        if isinstance(mark, Tunable)
    }


def dimensions_of(task: Task, scheme: str, shortlist: Shortlist) -> Iterator[Dimension]:
    """In the search's order. Congestion control is last, as adaptive control is slow to run."""
    today, algorithms = task.todays[0], list(_of_algorithms(scheme, shortlist))
    main = [*_of_channel(task), *_of_plugin(SCHEMES.find(scheme))]
    ours = [
        *(each._replace(is_main=True) for each in main),
        *_of_mcs(today),
        *_of_certificates(today, scheme, algorithms),
        *algorithms,
        *_of_congestion_control(task),
    ]
    known = {each.key for each in ours} | {SCHEME}
    ours += [_from_today(today, key, ()) for key in task.given if key not in known]
    for dimension in ours:
        values = given_values(task, dimension.key)
        if values and scheme == TODAYS_SCHEME:  # which may always stay as it is
            values = _in_order((*values, dimension.start))
        yield dimension.among(_in_order(values)) if values else dimension


def _from_today(today: Case, key: str, values: Sequence[Cell]) -> Dimension:
    value = today.first.stored_settings.get(key)
    return Dimension(key, _in_order((value, *values)), value, (value,))


def _in_order(values: Sequence[Cell]) -> tuple[Cell, ...]:
    """Each once: numbers from the least up, after any others."""
    numbers = sorted({each for each in values if isinstance(each, int | float)})
    return (*dict.fromkeys(each for each in values if each not in numbers), *numbers)


def _of_algorithms(scheme: str, shortlist: Shortlist) -> Iterator[Dimension]:
    default_ca = SCHEMES.find(scheme).code.default_ca_signature
    for key, names in ((SIGNATURE, shortlist.for_messages), (CA, shortlist.for_ca)):
        standard = tuple(name for name in names if catalogue.find(name, "signature").is_standard)
        start = default_ca if key == CA and default_ca in names else (*standard, *names)[0]
        yield Dimension(key, names, start, standard)


def _of_certificates(today: Case, scheme: str, algorithms: list[Dimension]) -> Iterator[Dimension]:
    """From the scheme's own delivery, as a poor one would drive the search to a high bit rate."""
    code, security = SCHEMES.find(scheme).code, today.settings.security
    first = {each.key.removeprefix("security."): each.start for each in algorithms}
    delivery = code.delivery_under(security.model_copy(update=first | {"scheme": scheme}))
    yield Dimension(DELIVERY, get_args(CertificateDelivery), delivery, ("whole",))
    for key, values in TIMING_VALUES.items():
        if key == SPACING and security.certificate_spacing is None:
            own = code.certificate_spacing
            yield Dimension(key, _in_order((own, *values)), own, (1,))
        elif key == _ON_NEW_NEIGHBOUR and delivery == "shares" and scheme != TODAYS_SCHEME:
            # Shares ignore it. Off, it gives so large a certificate a fair try in the other forms.
            yield _from_today(today, key, values)._replace(start=False)
        else:
            yield _from_today(today, key, values)
    # Shares and parts are one change to a standard, however they are cut and timed.
    yield Dimension(_SHARE_INTERVAL, _SHARE_INTERVALS_S, 0.4, _SHARE_INTERVALS_S)
    yield _from_today(today, _PARTS, _PART_COUNTS)


def _of_plugin(plugin: Plugin[Any]) -> Iterator[Dimension]:
    defaults = options_of(plugin.declared_on, plugin.name, {})
    for key, tunable in _tunables(plugin).items():
        name = key.rpartition(".")[2]
        for value in tunable.values:
            options_of(plugin.declared_on, plugin.name, {plugin.name: {name: value}})
        default = getattr(defaults, name)
        values = (default, *tunable.values) if tunable.covers(default) else tunable.values
        yield Dimension(key, _in_order(values), values[0], values[:1])


def _of_channel(task: Task) -> Iterator[Dimension]:
    today = task.todays[0]
    if not today.settings.radio.is_sidelink:
        rates = [r for r in _BITRATES_MBPS if r in _MANDATORY_BITRATES_MBPS or not task.legacy]
        yield _from_today(today, _BITRATE, rates)
        return
    yield _from_today(today, "sidelink.repeat", (False, True))
    yield _from_today(today, "sidelink.delay_budget", _DELAY_BUDGETS_S)


def _of_mcs(today: Case) -> Iterator[Dimension]:
    """A sender takes the fewest subchannels that it can, so a higher limit saves room."""
    if today.settings.radio.is_sidelink:
        allowed = today.settings.sidelink.allowed_mcs
        wider = [f"{min(allowed)}-{highest}" for highest in _HIGHEST_MCS if highest > max(allowed)]
        yield _from_today(today, "sidelink.mcs", wider)


def _of_congestion_control(task: Task) -> Iterator[Dimension]:
    """No design turns it off, as one traffic state cannot show what a jam needs."""
    today, controls = task.todays[0], usable_names(CONGESTION_CONTROLS, task)
    if today.settings.radio.is_sidelink:
        yield _from_today(today, "sidelink.occupancy_limit", ("etsi", "j3161"))
    else:
        yield _from_today(today, "radio.reactive_table", ("A.1", "A.2"))
    yield _from_today(today, CONTROL, controls)  # one that the radio lacks cannot run
    for name in controls:
        yield from _of_plugin(CONGESTION_CONTROLS.find(name))
