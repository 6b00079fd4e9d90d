"""The Python script that trains a model again."""

import pprint

from .description import changed_settings
from .trained import TrainedModel


def script(model: TrainedModel, name: str = "Model") -> str:
    """Python that trains the same model again. Users' text appears only as string literals."""
    lines = ["import fcmstudio as fs", ""]
    source, split = model.source, model.split
    if model.scores is None:
        values = {each.name: each.mean for each in model.inputs}
        lines += [
            "# This model was typed, not trained. Put the name of your saved project here.",
            f'model = fs.load_project("project.fcmproj").model({name!r})',
            f"print(model.predict({values!r}).columns)",
        ]
        return "\n".join(lines) + "\n"
    if source.sample:
        lines.append(f"data = fs.sample_data({model.kind!r}, {source.sample!r})")
    else:
        if not source.file:
            lines.append("# The rows did not come from a file. Save them under this name first.")
        options = "".join(
            f", {key}={value!r}" for key, value in source.options.items() if key.isidentifier()
        )
        lines.append(f"data = fs.read_table({source.file or 'data.csv'!r}{options})")
    if model.stopped:
        lines.append("# The saved run was stopped early. This one goes on to the end.")
    arguments = {
        "targets": list(model.targets),
        "inputs": list(model.input_names),
        "classify": bool(model.classes),
        "settings": changed_settings(model),
    }
    lines += ["model = fs.train_model(", f"    {model.kind!r},", "    data,"]
    for key, value in arguments.items():
        if value:
            text = pprint.pformat(value, width=80, compact=True, sort_dicts=False)
            lines.append(f"    {key}=" + text.replace("\n", "\n" + " " * (5 + len(key))) + ",")
    lines += [
        f"    split=fs.Split(share={split.share!r}, order={split.order!r}, seed={split.seed!r}),",
        ")",
        "print(model.scores.training)",
        "print(model.scores.test)",
    ]
    return "\n".join(lines) + "\n"
