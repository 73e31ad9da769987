"""What a piece of Python imports, names and defines, found without running it."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_DEFINITIONS = {"Demo", "Number", "Choice", "Function", "Lab"}


def nodes(source: str) -> list[ast.AST]:
    """Every node of a cell or a module. Code that does not parse cannot run, and has none."""
    source = re.sub(r"\A%%(time|timeit|capture)\b.*", "", source)
    try:
        with warnings.catch_warnings(action="ignore"):  # such as for "\d" in a string
            return list(ast.walk(ast.parse(TransformerManager().transform_cell(source))))
    except (SyntaxError, ValueError):
        return []


def checked(source: str) -> list[str]:
    """The names of the exercises that a cell checks. Its code may be half written."""
    lines = (line.partition("#")[0] for line in source.splitlines())
    return [name for line in lines for name in re.findall(r"\b(\w+)\.check\(", line)]


def _answers(every: Sequence[ast.AST]) -> tuple[list[ast.expr], list[ast.Assign]]:
    """What a cell gives to its checks, and the assignments to any names among that."""
    calls = [node for node in every if isinstance(node, ast.Call)]
    checks = [call for call in calls if ast.unparse(call.func).endswith(".check")]
    given = [each for call in checks for each in (*call.args, *(k.value for k in call.keywords))]
    names = {each.id for each in given if isinstance(each, ast.Name)}
    assigned = [node for node in every if isinstance(node, ast.Assign)]
    return given, [node for node in assigned if ast.unparse(node.targets[0]) in names]


def without_checks(source: str) -> str:
    """A cell's code, less the statements that import, check an answer or hold the one checked.

    >>> without_checks("scores = [3, 5]\\nmy = 4\\nmean.check(answer=my)")
    'scores = [3, 5]'
    """
    source = source.strip()
    every = nodes(source)
    holders, pattern = _answers(every)[1], r"\.(check|hint|solution)\(|^(import|from) "
    statements = [part for node in every[:1] for part in getattr(node, "body", [])]
    checks = [one for one in statements if one in holders or re.search(pattern, ast.unparse(one))]
    lines = {line for each in checks for line in range(each.lineno, each.end_lineno + 1)}
    kept = [line for number, line in enumerate(source.splitlines(), 1) if number not in lines]
    return "\n".join(kept) if len(checks) < len(statements) else ""


def without_answers(source: str) -> str:
    """A cell's code, with three dots for each value that it gives to a check.

    >>> without_answers('my = -3 / 4; a.check(my); b.check(answer="é"); c.check(round(0.5, 1))')
    'my = ...; a.check(my); b.check(answer=...); c.check(...)'
    """
    source = source.strip()
    given, holders = _answers(nodes(re.sub("(?m)^[%!]", "#", source)))  # so that nothing moves
    given += [holder.value for holder in holders]
    lines = source.encode().splitlines(keepends=True)
    for each in sorted(given, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        if not isinstance(each, ast.Name | ast.Attribute):
            first, last = each.lineno - 1, (each.end_lineno or 0) - 1
            before, after = lines[first][: each.col_offset], lines[last][each.end_col_offset :]
            lines[first : last + 1] = [before + b"..." + after]
    return b"".join(lines).decode()


def files_used(source: str, folder: Path, package: Path) -> Iterator[Path]:
    """Where the modules that it imports would lie, and the pictures that it names."""
    if not any(word in source.lower() for word in ("import", *PICTURES)):
        return  # most cells, which then need no parsing
    for node in nodes(source):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(folder, alias.name)
        elif isinstance(node, ast.ImportFrom):
            root = package.joinpath(*[".."] * (node.level - 1)) if node.level else folder
            for alias in node.names:
                yield from _module_files(root, f"{node.module or ''}.{alias.name}")
        elif isinstance(node, ast.Constant) and str(node.value).lower().endswith(PICTURES):
            yield folder / str(node.value)


def _module_files(root: Path, dotted: str) -> Iterator[Path]:
    for part in filter(None, dotted.split(".")):
        yield root / f"{part}.py"
        root = root / part
        yield root / "__init__.py"


def definitions(sources: Sequence[str]) -> set[int]:
    """The places of the cells that make a demo or an exercise, or a function that one is given."""
    cells = [nodes(source) for source in sources]
    every = [node for cell in cells for node in cell]
    makers = {
        alias.asname or alias.name
        for node in every
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("evalteach")
        for alias in node.names
        if alias.name in _DEFINITIONS
    }
    # An exercise may also come from a teacher's own function. Then only its use shows what it is.
    checked = {
        node.value.id
        for node in every
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
        if node.attr == "check"
    }

    def makes(node: ast.AST) -> bool:
        match node:
            case ast.Call(func=ast.Name(id=name)):
                return name in makers
            case ast.Call(func=ast.Attribute(attr=name, value=module)):
                return name in _DEFINITIONS and ast.unparse(module).endswith(("live", "exercises"))
            case ast.Assign(targets=[ast.Name(id=name)]):
                return name in checked
        return False

    made = [part for node in every if makes(node) for part in ast.walk(node)]
    given = {part.id for part in made if isinstance(part, ast.Name)}
    return {
        place
        for place, cell in enumerate(cells)
        for node in cell
        if makes(node) or (isinstance(node, ast.FunctionDef) and node.name in given)
    }
