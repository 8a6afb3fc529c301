"""A trained model as a zip archive of plain data. ``docs/formats.md`` describes the format."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairness.arrays import Floats
from fairness.deploy.checks import model_fingerprint
from fairness.errors import InputError
from fairness.findings import warn_of
from fairness.models.features import feature_frame
from fairness.models.predictor import CategoryInput, NumberInput, Predictor, extract_predictor
from fairness.models.scores import TrainedModel
from fairness.models.training import ModelName
from fairness.policy.policy import Policy
from fairness.policy.profile import Profile, input_warnings

FORMAT_VERSION = 3

# Every version of the archive has this member, so that any release can read the version number.
_METADATA = "evenodds.json"
# What zipfile, json, pydantic and NumPy raise on a damaged archive.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    AttributeError,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
)


@dataclass(frozen=True)
class _Metadata:
    """The JSON member of an archive: all of the model but its arrays. Version 2 has no profiles."""

    version: int
    fingerprint: str
    former_fingerprint: str
    features: tuple[str, ...]
    numeric: tuple[str, ...]
    kind: ModelName
    numbers: tuple[NumberInput, ...]
    categories: tuple[CategoryInput, ...]
    intercept: float
    profiles: dict[str, Profile] = field(default_factory=dict)


def model_bytes(model: TrainedModel) -> bytes:
    """The content of a model file."""
    predictor = model.predictor
    metadata = _Metadata(
        FORMAT_VERSION,
        predictor.fingerprint,
        model.former_fingerprint,
        model.features,
        model.numeric,
        predictor.kind,
        predictor.numbers,
        predictor.categories,
        predictor.intercept,
        dict(model.profiles),
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(_METADATA, "w") as member:
            member.write(json.dumps(asdict(metadata), indent=2).encode())
        for name, array in predictor.arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return content.getvalue()


def load_model(path: str | Path, policy: Policy) -> TrainedModel:
    """Read the model that a policy belongs to. Any other file raises ``InputError``."""
    return read_model(path, str(path), policy)


def read_model(file: str | Path | BinaryIO, name: str, policy: Policy) -> TrainedModel:
    """As ``load_model``, for an open file too. Messages call it ``name``."""
    try:
        with zipfile.ZipFile(file) as archive:
            model = _read(archive)
        _check_pair(model, policy)
    except InputError as error:
        raise InputError(f"Cannot use the model '{name}'. {error}") from error
    except OSError as error:
        raise InputError(f"Cannot read the model '{name}': {error.strerror}.") from error
    except _DAMAGE as error:
        raise InputError(
            f"'{name}' is damaged, or is not a model file. Choose one saved from the Apply page, "
            "or by 'evenodds fit --save-model'."
        ) from error
    return model


def model_scores(
    model: TrainedModel,
    rows: pd.DataFrame,
    decimal: str | None = ".",
    *,
    accept: str | Iterable[str] = (),
) -> Floats:
    """Each row's score, with its cells read as in training. ``accept`` is as for a ``Policy``."""
    features = feature_frame(rows.astype("str").fillna(""), model.features, model.numeric, decimal)
    checks = (check.add(features[name]) for name, check in model.input_checks().items())
    warn_of(input_warnings(checks, accept))
    return model.scores(features)


def _read(archive: zipfile.ZipFile) -> TrainedModel:
    metadata = json.loads(archive.read(_METADATA))
    if metadata["version"] > FORMAT_VERSION:
        raise InputError("It was saved by a newer release. Upgrade Even Odds.")
    model = (_read_version_1 if metadata["version"] == 1 else _read_arrays)(metadata, archive)
    if not {*model.profiles, *(each.feature for each in model.predictor.inputs)} <= {
        *model.features
    }:
        raise ValueError("The model reads a feature that it does not list.")
    return model


def _read_arrays(metadata: dict[str, Any], archive: zipfile.ZipFile) -> TrainedModel:
    from pydantic import TypeAdapter  # slow to load, and every `fit` imports this module

    saved = TypeAdapter(_Metadata).validate_python(metadata)
    names = ["weights"] if saved.kind == "logistic" else ["nodes", "sizes"]
    arrays = {name: _read_array(archive, f"{name}.npy") for name in names}
    predictor = Predictor(saved.kind, saved.numbers, saved.categories, saved.intercept, arrays)
    if predictor.fingerprint != saved.fingerprint:
        raise ValueError("The model's numbers are not those that were saved.")
    return TrainedModel(
        predictor,
        saved.features,
        saved.fingerprint,
        saved.numeric,
        saved.former_fingerprint,
        saved.profiles,
    )


def _read_version_1(metadata: dict[str, Any], archive: zipfile.ZipFile) -> TrainedModel:
    """Version 1 holds a scikit-learn pipeline in skops' format.

    No class that it names is imported or built, so it opens whichever scikit-learn saved it.
    """
    predictor = extract_predictor(_skops_value(json.loads(archive.read("schema.json")), archive))
    features, numeric = tuple(metadata["features"]), tuple(metadata["numeric"])
    fingerprint = metadata["fingerprint"]
    return TrainedModel(predictor, features, fingerprint, numeric, former_fingerprint=fingerprint)


def _skops_value(node: dict[str, Any], archive: zipfile.ZipFile) -> Any:
    """A skops node as plain data: an object as the dict of its state, an unneeded type as None."""
    match node["__loader__"]:
        case "JsonNode":
            return json.loads(node["content"])
        case "NdArrayNode" if node["type"] == "numpy":
            return _read_array(archive, node["file"])
        case "ListNode" | "TupleNode" | "NdArrayNode":
            return [_skops_value(item, archive) for item in node["content"]]
        case "DictNode":
            return {name: _skops_value(item, archive) for name, item in node["content"].items()}
        case "ObjectNode" | "TreeNode" if "content" in node:
            return _skops_value(node["content"], archive)
    return None


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as member:
        return np.lib.format.read_array(member, allow_pickle=False)


def _check_pair(model: TrainedModel, policy: Policy) -> None:
    if model_fingerprint(policy) is None:
        raise InputError("The policy was made for a column of scores, not for a model's.")
    if not model.has_fingerprint(model_fingerprint(policy)):
        raise InputError(
            "The policy belongs to another model, and its cutoffs mean nothing on this one's "
            "scores. Use the model file that was saved with the policy."
        )
