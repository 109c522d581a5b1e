"""Arithmetic, with no `eval`."""

import ast
import math
import operator
import re

from simpleeval import InvalidExpression, SimpleEval

from citations.ledger import Calculation
from citations.text import fold
from tools.errors import ToolError
from tools.workspace import Workspace

LONGEST_EXPRESSION = 300
_SIGNS = str.maketrans({"×": "*", "÷": "/", "^": "**", "–": "-", "$": "", "€": "", "£": ""})
_OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Mod: operator.mod, ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.Pow: math.pow,  # Overflows at once, where whole numbers would grow without end.
}  # fmt: skip
_FUNCTIONS = {"sqrt": math.sqrt, "log": math.log, "exp": math.exp, "abs": abs, "min": min, "max": max}


def calculate(workspace: Workspace, expression: str) -> str:
    """Work out any figure that you derive."""
    plain = fold(expression).translate(_SIGNS).strip().rstrip("=? ")
    # Between the arguments of min and max, a comma does not group thousands.
    plain = plain if re.search("min|max", plain) else re.sub(r"(?<=\d),(?=\d{3}\b)", "", plain)
    plain = re.sub(r"([\d.]+) ?%(?! ?[\d(])", r"(\1/100)", plain)
    if len(plain) > LONGEST_EXPRESSION or not re.fullmatch(r"(?:[\d.+\-*/%(), e]|sqrt|log|exp|abs|min|max)+", plain):
        raise ToolError(f"use only numbers, + - * / ^ ( ) and {', '.join(_FUNCTIONS)}")
    try:
        result = float(SimpleEval(_OPERATORS, _FUNCTIONS, {}).eval(plain))
    except (InvalidExpression, ArithmeticError, SyntaxError, TypeError, ValueError) as error:
        raise ToolError(f"that cannot be worked out: {error}") from error
    if not math.isfinite(result):
        raise ToolError("the result is too large")
    calculation = Calculation(plain.replace("**", "^"), result)
    workspace.ledger.calculations.append(calculation)
    return str(calculation)
