"""Summary figures of published contests, all on 0 (or 1) to 100 with a factor of 2/3."""

from typing import NamedTuple

PUBLISHED_CREDIT = (
    "Computed from the data of Bosch-Domènech, Montalvo, Nagel and Satorra (2002), "
    "American Economic Review 92(5), 1687–1701."
)


class Published(NamedTuple):
    group: str
    pool: str  # Its label in the data.
    entries: int
    mean: float


PUBLISHED = (
    Published("Laboratory, Bonn", "lab_bonn", 67, 36.73),
    Published("Laboratory, Caltech", "lab_caltech", 19, 29.49),
    Published("Classroom, Pompeu Fabra", "classroom_upf", 138, 26.86),
    Published("Readers of Expansión", "expansion", 3696, 25.46),
    Published("Take-home, Pompeu Fabra", "take_home_upf", 119, 25.2),
    Published("Internet newsgroup", "newsgroup", 150, 22.16),
    Published("Readers of Spektrum", "spektrum", 2728, 22.08),
    Published("Conference audiences", "conference", 59, 18.98),
    Published("Readers of the Financial Times", "financial_times", 1468, 18.91),
    Published("Theory class, Bonn", "theory_class_bonn", 54, 17.75),
    Published("By e-mail, Pompeu Fabra", "email_upf", 33, 12.87),
)
