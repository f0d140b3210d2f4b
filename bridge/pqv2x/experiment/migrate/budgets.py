"""The life-cycle budgets of a migration: of its strategies' designs, then of every other scheme."""

from collections.abc import Iterator, Sequence

from pqv2x import crypto
from pqv2x.analysis.migration import NEW, BudgetRecord
from pqv2x.experiment.compare.designs import is_unreviewed
from pqv2x.experiment.plan import Job
from pqv2x.security import scheme_label
from pqv2x.security.lifecycle import budgets
from pqv2x.security.registry import SCHEMES
from pqv2x.security.scheme_set import scheme_types
from pqv2x.settings.stations import SecuritySettings


def budget_records(jobs: Sequence[Job], given: Job) -> list[BudgetRecord]:
    """A scheme that none of the `jobs` has is taken under the settings of `given`."""
    # Most jobs differ only in the share of new cars, which changes no budget.
    alike = {_design_of(job): job for job in jobs}
    used = [
        record
        for job in alike.values()
        for scheme in scheme_types(_of_new_cars(job))
        for record in _records(job, scheme.name, True)
    ]
    has_pq_signature = crypto.signature(given.settings.security.signature).quantum_safe
    others = [
        record
        for name in SCHEMES.names()
        if name not in {each.today.scheme for each in used}
        if has_pq_signature or not SCHEMES.find(name).code.needs_pq_signature
        for record in _records(given, name, False)
    ]
    return list(dict.fromkeys(used + others))


def _of_new_cars(job: Job) -> SecuritySettings:
    return job.settings.security.model_copy(update={"pqc_share": 1})


def _new_cars_device(job: Job) -> str:
    new = (each.device for each in job.settings.fleet if each.name == NEW)
    return next(new, None) or job.settings.device.profile


def _design_of(job: Job) -> str:
    return repr(
        (_of_new_cars(job), job.settings.plugin, job.settings.device, _new_cars_device(job))
    )


def _records(job: Job, scheme: str, is_in_strategy: bool) -> Iterator[BudgetRecord]:
    security = job.settings.security.model_copy(update={"scheme": scheme})
    profile = job.class_profiles.get(_new_cars_device(job), job.profile)
    if found := budgets(job.settings.model_copy(update={"security": security}), profile):
        label = scheme_label(scheme).short
        today, lean = found
        yield BudgetRecord(today, lean, profile.name, label, is_unreviewed(scheme), is_in_strategy)
