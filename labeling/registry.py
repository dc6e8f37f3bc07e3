"""The built-in labellers, by the name that `--labeler` takes. Reading the table imports none of them."""

from clausewise.plugins import Plugin, Registry

LABELERS = Registry(
    "labeler",
    {
        "semantic": "labeling.alignment.labelers.semantic:SemanticLabeler",
        "combined": "labeling.alignment.labelers.combined:CombinedLabeler",
        "edit-distance": "labeling.alignment.labelers.edit_distance:EditDistanceLabeler",
    },
    others=["a bundle's folder"],
)


def labeler_name(plugin: Plugin) -> str:
    """What `labeler.json` calls a labeller: its name in the table, or else its `module:name`."""
    return next((name for name, target in LABELERS.built_in.items() if target == str(plugin)), str(plugin))


def user_labeler(plugin: Plugin) -> Plugin | None:
    """The labeller, unless it is in the table. A bundle needs such a one passed again."""
    return None if labeler_name(plugin) in LABELERS.names else plugin
