"""A script's values: its top-level constants, which can be read and changed without running it."""

import ast
import io
import json
import math
import re
import tokenize
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

LONGEST_TUPLE = 4
NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
RANGE = re.compile(rf"({NUMBER})\s*\.\.\s*({NUMBER})(?:[\s,]*(?:step|by)\s*({NUMBER}))?")
CHOICE = r"""(?:"[^"]*"|'[^']*'|[\w.+-]+)"""
CHOICES = re.compile(rf"{CHOICE}(?:\s*\|\s*{CHOICE})+")
COLOUR_WORD = re.compile(r"colou?r|tint|(?<![a-z])(?:rgba?|col)(?![a-z])", re.IGNORECASE)
HEX_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")


@dataclass
class Value:
    """One constant. `kind` is int, float, bool, string, color or vector.

    A vector is a list of numbers, and a color is such a list or a string such as "#aa5500".
    """

    name: str
    kind: str
    value: Any
    min: float | None = None
    max: float | None = None
    step: float | None = None
    choices: list[Any] | None = None

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


def parse(source: str) -> list[Value]:
    """The script's values, in its order. A script that is not valid Python has none."""
    try:
        return [value for value, _ in _constants(source)]
    except SyntaxError:
        return []


def with_values(source: str, values: Mapping[str, Any]) -> str:
    """The script with those literals rewritten, and all else as it was. Raises ValueError with the remedy.

    Text is read as a person would type it, so "16" sets a number and "1, 0.5, 0" a colour. A range only guides
    sliders: a value outside it is accepted.
    """
    try:
        known = {value.name: (value, node) for value, node in _constants(source)}
    except SyntaxError as error:
        raise ValueError(f"Values cannot be set until line {error.lineno} is mended: {error.msg}.") from None
    listing = ", ".join(f"{name} = {_shown(value.value)}" for name, (value, _) in known.items())
    listing = f"Its values are {listing}." if known else "It has no top-level constants."
    changes: dict[ast.expr, str] = {}
    for given_name, given in values.items():
        names = [given_name] if given_name in known else [n for n in known if n.lower() == given_name.strip().lower()]
        if len(names) != 1:
            raise ValueError(f"The script has no value {_shown(given_name)}. {listing}")
        value, node = known[names[0]]
        wanted = _converted(value, given)
        if wanted is None:
            raise ValueError(f"{value.name} takes {_expected(value)}, not {_shown(given)}. {listing}")
        if wanted != value.value:
            changes[node] = _literal(wanted, node)
    return _replaced(source, changes)


def _constants(source: str) -> list[tuple[Value, ast.expr]]:
    text = "".join(_lines(source.removeprefix("\ufeff"), newline=None))
    try:
        statements = ast.parse(text).body
        tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    except (ValueError, RecursionError, MemoryError, tokenize.TokenError) as error:
        raise SyntaxError(str(error), ("", 1, 1, "")) from None
    comments = {token.start[0]: token.string[1:] for token in tokens if token.type == tokenize.COMMENT}
    # A name that is assigned again is a variable, such as a counter.
    assigned = Counter(name for statement in statements for name in _assigned_names(statement))
    by_line: dict[int, list[tuple[Value, ast.expr]]] = {}
    for statement in statements:
        for name, node in _assignments(statement):
            value = _value_of(name, node)
            if value and assigned[name] == 1 and not name.startswith("_"):
                by_line.setdefault(statement.end_lineno or statement.lineno, []).append((value, node))
    for line, found in by_line.items():
        _read_comment(comments.get(line, ""), [value for value, _ in found])
    return [constant for found in by_line.values() for constant in found]


def _assigned_names(statement: ast.AST) -> Iterator[str]:
    pending = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
            pending.extend(ast.iter_child_nodes(node))


def _assignments(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(statement, ast.AnnAssign) and statement.value:
        yield from _paired(statement.target, statement.value)
    elif isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        yield from _paired(statement.targets[0], statement.value)


def _paired(target: ast.expr, node: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target.id, node
    elif isinstance(target, ast.Tuple | ast.List) and isinstance(node, ast.Tuple | ast.List):
        unpacks = any(isinstance(part, ast.Starred) for part in target.elts + node.elts)
        if len(target.elts) == len(node.elts) and not unpacks:
            for name, part in zip(target.elts, node.elts, strict=True):
                yield from _paired(name, part)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _evaluated(code: ast.expr | str) -> Any:
    try:
        return ast.literal_eval(code)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None


def _value_of(name: str, node: ast.expr) -> Value | None:
    value = _evaluated(node)
    if isinstance(value, bool):
        return Value(name, "bool", value)
    if _is_number(value):
        return Value(name, type(value).__name__, value)
    if isinstance(value, str) and "\n" not in value:
        return Value(name, "color" if HEX_COLOUR.fullmatch(value) else "string", value)
    if isinstance(value, tuple | list) and 2 <= len(value) <= LONGEST_TUPLE and all(map(_is_number, value)):
        return Value(name, "vector", list(value))
    return None


def _read_comment(comment: str, values: list[Value]) -> None:
    """Gives a line's ranges and choices to its values: one each if there are as many, or else the first to all."""
    numeric = [value for value in values if value.kind in ("int", "float", "vector")]
    for value, found in _shared_out(numeric, RANGE.findall(comment)):
        numbers = [float(text) for text in found if text]
        if all(map(math.isfinite, numbers)):
            value.min, value.max = sorted(numbers[:2])
            value.step = abs(numbers[2]) if numbers[2:] and numbers[2] else None
            if value.kind == "int" and any("." in text for text in found):
                value.kind = "float"
    texts = [value for value in values if value.kind == "string"]
    for value, found in _shared_out(texts or numeric, CHOICES.findall(comment)):
        words = [word.strip("\"'") for word in re.findall(CHOICE, found)]
        choices = words if texts else [_evaluated(word) for word in words]
        if texts or (value.kind != "vector" and all(map(_is_number, choices))):
            value.choices = list(dict.fromkeys([*choices, value.value]))
    for value in values:
        is_named_a_colour = COLOUR_WORD.search(value.name) or (len(values) == 1 and COLOUR_WORD.search(comment))
        if value.kind == "vector" and len(value.value) >= 3 and is_named_a_colour:
            value.kind = "color" if all(0 <= part <= 1 for part in value.value) else "vector"


def _shared_out(values: list[Value], hints: list[Any]) -> list[tuple[Value, Any]]:
    if len(hints) != len(values):
        hints = hints[:1] * len(values)
    return list(zip(values, hints, strict=False))


def _converted(value: Value, given: Any) -> Any:
    """`given` as that value takes it, or None."""
    if isinstance(value.value, str):
        if value.choices and isinstance(given, str) and given not in value.choices:
            return next((choice for choice in value.choices if choice.lower() == given.strip().lower()), None)
        return given if isinstance(given, str) else None
    if isinstance(given, str):
        switches = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
        given = switches.get(given.strip().lower(), _evaluated(given.strip()))
    if value.kind == "bool":
        return given if isinstance(given, bool) else None
    if isinstance(value.value, list):
        if not isinstance(given, list | tuple) or not all(map(_is_number, given)):
            return None
        parts = list(given)
        if value.kind == "color" and len(parts) == 3:
            parts += value.value[3:]
        return parts if len(parts) == len(value.value) else None
    if not _is_number(given):
        return None
    if value.kind == "float":
        return float(given)
    # `WIDTH = 2` may well be a length, so a fraction is left for the script to judge.
    return int(given) if given == int(given) else given


def _expected(value: Value) -> str:
    if isinstance(value.value, str):
        return "one of " + ", ".join(value.choices) if value.choices else "text"
    if isinstance(value.value, list):
        return f"a list of {len(value.value)} numbers"
    return "true or false" if value.kind == "bool" else "a number"


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= 60 else text[:59] + "…"


def _literal(value: Any, old: ast.expr) -> str:
    if isinstance(value, list):
        return repr(value if isinstance(old, ast.List) else tuple(value))
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return repr(value)


def _lines(source: str, newline: str | None) -> list[str]:
    """Splits where Python does; str.splitlines also splits at form feeds and the like."""
    return io.StringIO(source, newline=newline).readlines()


def _replaced(source: str, changes: Mapping[ast.expr, str]) -> str:
    text = source.removeprefix("\ufeff")
    mark = source[: len(source) - len(text)]
    # The tree counts columns in bytes.
    starts = [0]
    for line in _lines(text, newline=""):
        starts.append(starts[-1] + len(line.encode()))
    data, pieces, done = text.encode(), [], 0
    for node in sorted(changes, key=lambda node: (node.lineno, node.col_offset)):
        pieces += [data[done : starts[node.lineno - 1] + node.col_offset], changes[node].encode()]
        done = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
    return mark + b"".join([*pieces, data[done:]]).decode()


def without_values(source: str) -> str:
    """The script with each value blanked out, which stays the same however the values are set."""
    try:
        return _replaced(source, {node: "..." for _, node in _constants(source)})
    except SyntaxError:
        return source
