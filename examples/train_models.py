"""Train ANFIS, an MP-FCM and a Choquet integral on the wizards' samples, and keep them."""

from pathlib import Path
from tempfile import TemporaryDirectory

import fcmstudio as fs

JOBS = [
    ("anfis", "Greenhouse", "Growth"),
    ("mpfcm", "Lake water", "Oxygen"),
    ("choquet", "Farm sites", "Rating"),
]


def main() -> None:
    project = fs.Project()
    for kind, sample, target in JOBS:
        model = fs.train_model(kind, fs.sample_data(kind, sample), target)
        project = project.with_model(model, sample)
        scores = model.scores
        if scores and scores.test and scores.baseline_test:
            own, linear = scores.test.rmse[0], scores.baseline_test.rmse[0]
            print(f"{sample}: test RMSE {own:.2f}, against {linear:.2f} for linear regression")

    with TemporaryDirectory() as folder:
        path = Path(folder) / "models.fcmproj"
        fs.save_project(project, path)
        greenhouse = fs.load_project(path).model("Greenhouse")
    growth = greenhouse.predict({"Temperature": [24], "Light": [12], "Water": [3]})
    print(f"Growth on a mild, bright day: {growth.columns['Growth'][0]:.1f}")


if __name__ == "__main__":
    main()
