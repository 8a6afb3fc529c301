"""How rows are split and, without a score column, which model scores them."""

from dataclasses import dataclass
from typing import Literal, get_args

from fairness.setting import COLUMN, Kind, check_settings, number, one_of, setting

ModelName = Literal["logistic", "forest", "boosting"]
Preset = Literal["worked-example"]
HoldOut = Literal["latest", "random"]

MAX_SEED = 2**32 - 1
PRESETS: tuple[Preset, ...] = get_args(Preset)
MODEL_LABELS: dict[ModelName, str] = {
    "logistic": "Logistic regression",
    "forest": "Random forest",
    "boosting": "Gradient boosting",
}

_TEST_SIZE = number(
    "SHARE",
    "The test size is {value}. It is the share of rows to hold out: give a number from 0 to "
    "below 1, such as 0.3.",
    ge=0,
    lt=1,
)
_SEED = number(
    "N",
    f"The seed is {{value}}. Give a whole number from 0 to {MAX_SEED}.",
    whole=True,
    ge=0,
    le=MAX_SEED,
)
_SALT = Kind("TEXT", allows=str.isprintable, refusal="The salt is {value!r}. Give plain text.")


@dataclass(frozen=True)
class Training:
    """The user's choices. ``features`` of None takes the suggested ones."""

    model: ModelName = setting("logistic", one_of(MODEL_LABELS), "the model to train")
    features: tuple[str, ...] | None = setting(
        None,
        COLUMN,
        "a column to learn from (default: all but groups, IDs and weights)",
        name="feature",
        repeated=True,
    )
    test_size: float = setting(0.3, _TEST_SIZE, "the share held out")
    seed: int = setting(0, _SEED, "seeds the split and the model")
    preset: Preset | None = setting(
        None, one_of(PRESETS), "a published recipe for adult, whose method is crossing"
    )
    hold_out: HoldOut = setting(
        "latest", one_of(get_args(HoldOut)), "which dated rows to hold out", since=2
    )
    salt: str | None = setting(
        None, _SALT, "an earlier policy's salt, so that people keep their draws in a refit", since=3
    )

    def __post_init__(self) -> None:
        check_settings(self)
