"""Which objects a command names, and which of those it makes itself. Needs no bpy."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TypedDict

from .reading import Helpers, helper_of, named_arguments

# The parameters of the kit's helpers that take objects or their names.
_TAKES_OBJECTS = {
    *("obj", "objs", "objects", "cutters", "others", "parent", "child", "on", "against", "beside", "inside"),
    *("target", "subject", "along", "rig", "mesh", "skin", "pole", "aim"),
}
# The helpers whose `name` is not that of an object.
_NAMES_NO_OBJECT = {"material", "modifier", "node"}
_COPY_NUMBER = re.compile(r"[._ ]?\d*$")


class Step(TypedDict):
    """A script, or the names of the objects that a tool is given."""

    code: str
    objects: list[str]


@dataclass
class _Mention:
    """A text that names an object, either to make it or to find it."""

    text: ast.Constant
    makes: bool
    # The text is compared with a name, which may also be that of a material or a bone.
    uncertain: bool

    @property
    def name(self) -> str:
        return str(self.text.value)

    @property
    def stem(self) -> str:
        return _stem(self.name)


def _stem(name: str) -> str:
    """The part that Leg, Leg.001, Leg_2 and the start of f"Leg_{i}" have in common."""
    return _COPY_NUMBER.sub("", name, count=1)


def named_objects(steps: list[Step], present: Collection[str], helpers: Helpers) -> list[str]:
    """The objects that the steps expect to find by name, as opposed to those that they make."""
    trees = [_tree(step) for step in steps]
    mentions = [mention for tree in trees for mention in _mentions(tree, helpers)]
    made = {mention.name for mention in mentions if mention.makes}
    own = _made_first(mentions)
    names = {mention.name for mention in mentions if not mention.uncertain}
    for tree in trees:  # a name may reach its use in ways that are not followed here
        names.update(text for text in _all_texts(tree) if text in present)
    return sorted(name for name in names - made if _stem(name) not in own)


def with_free_names(steps: list[Step], present: Collection[str], helpers: Helpers) -> list[Step]:
    """The steps, changed so that they find the objects that they make, and not older ones of the same name.

    In a scene that has a Post, Blender would call a new one Post.001, and the next line would change the old one.
    So the command makes and finds "Post (2)" instead.
    """
    trees = [_tree(step) for step in steps]
    by_step = [_mentions(tree, helpers) for tree in trees]
    mentions = [mention for found in by_step for mention in found]
    taken = {_stem(name) for name in present}
    clashing = _made_first(mentions) & {mention.stem for mention in mentions if not mention.makes} & taken
    number = 2
    while any(f"{stem} ({number})" in taken for stem in clashing):
        number += 1
    changed = []
    for step, tree, found in zip(steps, trees, by_step, strict=True):
        new_names = {
            mention.text: f"{mention.stem} ({number}){mention.name.removeprefix(mention.stem)}"
            for mention in found
            if mention.stem in clashing
        }
        for text, name in new_names.items():
            text.value = name
        if not new_names:
            changed.append(step)
        elif step["code"]:
            changed.append(Step(code=ast.unparse(tree), objects=[]))
        else:
            changed.append(Step(code="", objects=[mention.name for mention in found]))
    return changed


def _tree(step: Step) -> ast.Module:
    """A tool counts as a script that looks its objects up."""
    return ast.parse(step["code"] or "\n".join(f"D.objects[{name!r}]" for name in step["objects"]))


def _made_first(mentions: list[_Mention]) -> set[str]:
    """The stems of objects that are made before they are looked for. The others are meant to be there already."""
    first: dict[str, _Mention] = {}
    for mention in mentions:
        first.setdefault(mention.stem, mention)
    return {stem for stem, mention in first.items() if stem and mention.makes}


def _mentions(tree: ast.Module, helpers: Helpers) -> list[_Mention]:
    """In the order of the script's text."""
    nodes = list(ast.walk(tree))
    variables = _variables(nodes)
    uses = [(value, True) for node in nodes for value in _names_given(node, helpers)]
    uses += [(value, False) for node in nodes for value in _names_sought(node, helpers)]
    compared = {value for node in nodes for value in _names_compared(node)}
    uses += [(value, False) for value in compared]
    uses.sort(key=lambda use: (use[0].lineno, use[0].col_offset))
    return [_Mention(text, makes, value in compared) for value, makes in uses for text in _texts(value, variables)]


def _variables(nodes: list[ast.AST]) -> dict[str, list[ast.expr]]:
    """All that each variable is set to, by an assignment or by a loop."""
    pairs: list[tuple[ast.expr, ast.expr]] = []
    for node in nodes:
        match node:
            case ast.Assign(targets=[target], value=value):
                pairs.append((target, value))
            case ast.For(target=target, iter=rows) | ast.comprehension(target=target, iter=rows):
                items = rows.elts if isinstance(rows, ast.List | ast.Tuple) else [rows]
                pairs += [(target, item) for item in items]
    variables: dict[str, list[ast.expr]] = {}
    while pairs:
        match pairs.pop():
            case ast.Name(id=variable), value:
                variables.setdefault(variable, []).append(value)
            case ast.Tuple(elts=targets), ast.Tuple(elts=values) | ast.List(elts=values):
                pairs += zip(targets, values, strict=False)
    return variables


def _names_given(node: ast.AST, helpers: Helpers) -> Iterator[ast.expr]:
    match node:
        case ast.Assign(targets=[ast.Attribute(attr="name")], value=value):
            yield value
        case ast.Call(func=ast.Attribute(value=ast.Attribute(attr="objects"), attr="new")):
            yield from node.args[:1] or (keyword.value for keyword in node.keywords if keyword.arg == "name")
        case ast.Call(func=ast.Attribute(attr=helper)) if helper_of(node, helpers) and helper not in _NAMES_NO_OBJECT:
            yield from (value for parameter, value in named_arguments(node, helpers) if parameter == "name")


def _names_sought(node: ast.AST, helpers: Helpers) -> Iterator[ast.expr]:
    match node:
        case (
            ast.Subscript(value=ast.Attribute(attr="objects"), slice=key)
            | ast.Call(func=ast.Attribute(value=ast.Attribute(attr="objects"), attr="get"), args=[key, *_])
            | ast.Compare(left=key, comparators=[ast.Attribute(attr="objects")])
        ):
            yield key
        case ast.Call() if helper_of(node, helpers):
            yield from (value for parameter, value in named_arguments(node, helpers) if parameter in _TAKES_OBJECTS)


def _names_compared(node: ast.AST) -> Iterator[ast.expr]:
    match node:
        case (
            ast.Compare(left=ast.Attribute(attr="name"), comparators=[text])
            | ast.Call(func=ast.Attribute(value=ast.Attribute(attr="name"), attr="startswith"), args=[text])
        ):
            yield text


def _texts(node: ast.expr, variables: dict[str, list[ast.expr]], depth: int = 2) -> Iterator[ast.Constant]:
    """The texts that an expression may be, or begin with. It follows up to `depth` variables in a row."""
    match node:
        case ast.Constant(value=str()):
            yield node
        case ast.JoinedStr(values=[start, *_]) | ast.FormattedValue(value=start) | ast.BinOp(op=ast.Add(), left=start):
            yield from _texts(start, variables, depth)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            for item in items:
                yield from _texts(item, variables, depth)
        case ast.Name(id=variable) if depth > 0:
            for value in variables.get(variable, []):
                yield from _texts(value, variables, depth - 1)


def _all_texts(tree: ast.Module) -> Iterator[str]:
    return (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
