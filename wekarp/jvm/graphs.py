"""A tree, read from the graph that WEKA draws it from."""

import re
from dataclasses import dataclass, field

from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.model import JavaModel

# A node or an edge. The label runs to the line's last quote, as HoeffdingTree escapes none.
_LINE = re.compile(r'^(N\w+)(?:->(N\w+))? ?\[label="(.*)"[^"\n]*\]', re.MULTILINE)
_NUMBERED = re.compile(r"\d+ ?: ")


@dataclass
class Node:
    """A split's attribute or a leaf's prediction, and each branch's condition and node."""

    label: str = ""
    branches: list[tuple[str, "Node"]] = field(default_factory=list)


@java_errors()
def tree_of(model: JavaModel) -> Node | None:
    """Return the root, or None if WEKA cannot draw the model as a tree."""
    classifier, drawable = model.classifier(), java("weka.core.Drawable")
    if not isinstance(classifier, drawable) or classifier.graphType() != drawable.TREE:
        return None
    nodes: dict[str, Node] = {}
    for source, target, escaped in _LINE.findall(str(classifier.graph())):
        label = str(java("weka.core.Utils").unbackQuoteChars(escaped))
        node = nodes.setdefault(source, Node())
        if target:
            node.branches.append((label.strip(), nodes.setdefault(target, Node())))
        else:
            node.label = label
    if all(_NUMBERED.match(node.label) for node in nodes.values()):
        for node in nodes.values():
            node.label = _NUMBERED.sub("", node.label, count=1)
    return next(iter(nodes.values()), None)
