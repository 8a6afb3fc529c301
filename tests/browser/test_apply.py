import pandas as pd

from fairness.deploy.files import load_policy
from fairness.deploy.model_file import load_model, model_scores
from fairness.io.bundled import TABLES
from scripts.dashboard import settle


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path()


def test_the_downloaded_policy_and_model_give_the_downloaded_decisions(page, server, tmp_path):
    people = pd.read_csv(TABLES / "adult.csv.gz", dtype=str, nrows=300)
    people.assign(ID=[f"{n:04}" for n in range(300)], note="=1+1").to_csv(
        tmp_path / "new.csv", index=False
    )
    page.goto(f"{server}/Apply")
    page.get_by_role("button", name="Use the best fair policy").click()
    page.get_by_text("band; draw").wait_for()
    settle(page)
    policy = load_policy(download(page, "Download the policy"))
    model = load_model(download(page, "Download the model"), policy)
    page.get_by_role("tabpanel").locator("input[type=file]").set_input_files(tmp_path / "new.csv")
    page.get_by_text("decided by lottery").wait_for()
    settle(page)

    decided = pd.read_csv(download(page, "Download the decisions"), dtype=str)
    expected = policy.decide(model_scores(model, people), sensitive_features=people, ids=decided.ID)
    assert decided.decision.astype(int).tolist() == expected.tolist()
    assert (decided.ID[7], decided.note[7]) == ("0007", "'=1+1")
