"""Write docs/policy.schema.json from the models that check a policy file.

python -m scripts.write_policy_schema
"""

import json
from pathlib import Path

from fairness.policy.schema import json_schema

if __name__ == "__main__":
    path = Path(__file__).parents[1] / "docs" / "policy.schema.json"
    path.write_text(json.dumps(json_schema(), indent=2) + "\n", encoding="utf-8")
