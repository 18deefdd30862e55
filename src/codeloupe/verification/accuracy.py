"""What the check does and how often it errs. `docs/benchmarks.md` gives the method."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ErrorRates:
    subject: str
    """What was checked and how, such as "about documents, with no judge"."""
    false_supported: int
    """Of 100 false sentences, those that are called supported."""
    true_unsupported: int
    """Of 100 true sentences, those that are called unsupported."""

    def __str__(self) -> str:
        return (
            f"Of sentences {self.subject}, {self.false_supported}% of false ones were called "
            f"supported and {self.true_unsupported}% of true ones unsupported."
        )


MEASURED = (
    ErrorRates(subject="about documents, with no judge", false_supported=14, true_unsupported=2),
    ErrorRates(subject="about code, with no judge", false_supported=0, true_unsupported=1),
)

_METHOD = (
    "Exact checks compare a sentence's place, names, values and calls with its source. The "
    "meaning of prose is read by a small local model, if that is switched on, and the meaning of "
    "code only by a language model as judge."
)


def caveat() -> str:
    advice = "Any verdict can be wrong, so open the citations that matter."
    return " ".join([_METHOD, *map(str, MEASURED), advice])
