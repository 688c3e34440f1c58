"""The two published studies, set up as closely as their papers allow."""

from bearing_core.comparison.studies import efdse_study, fuzzy_study
from bearing_core.comparison.studies.study import Finding, Rerun, Study

STUDIES: dict[str, Study] = {
    study.key: study for study in (fuzzy_study.CWRU, fuzzy_study.TWO_BEARING, efdse_study.STUDY)
}

__all__ = ["STUDIES", "Finding", "Rerun", "Study"]
