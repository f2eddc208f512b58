"""Finds the sentences of a Python module that can reach a user without passing through gettext."""

import ast
import builtins
import re

GETTEXT = re.compile(r"_|n?p?gettext(_lazy|_noop)?")
EAGER = re.compile(r"n?p?gettext")
SENTENCE = re.compile(r"^[A-Z][a-z]*,? [a-z0“]|[a-z]{2} [a-z]+ [a-z]{2}|[a-z] [a-z]+[.!?…]$")
SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE|PRAGMA|WHERE|SET|CASE|VALUES)\b")
FOR_OPERATORS = re.compile(
    r"/(management|migrations)/|^config/(?!web/|templatetags/)"
    r"|/(audit|health|logs|metrics|packed|packing|timeouts|transfer|verify)\.py"
)
"""Modules whose words go to a terminal, a log or a monitor."""
UNSHOWN = {
    *(name for name in dir(builtins) if name.endswith("Error")),
    *("BadPosition", "CommandError", "ImproperlyConfigured", "OAuth2Error"),
    *("Counter", "Gauge", "Histogram"),
}
"""What is given to these reaches an operator or a developer."""


def _is_exempt(node):
    match node:
        case ast.Expr(ast.Constant()) | ast.Assert():
            return True
        case ast.Call(ast.Attribute(owner, _)) if re.search(r"[lL]ogger", ast.unparse(owner)):
            return True
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            # The page for a 404 does not show the reason, and a prefix is read, not written.
            return name in UNSHOWN or name in ("Http404", "removeprefix")
    return False


def _literals(node):
    if _is_exempt(node):
        return
    children = ast.iter_child_nodes(node)
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), args) if GETTEXT.fullmatch(name):
            children = (each for each in args if not isinstance(each, ast.Constant))
        case ast.Call(ast.Attribute(ast.Name("models"), _), args, keywords):
            # If a form shows a field's help, the walk through the pages finds it.
            children = [*args, *(each for each in keywords if each.arg != "help_text")]
        case ast.JoinedStr(parts):
            pieces = (part.value if isinstance(part, ast.Constant) else "0" for part in parts)
            yield node.lineno, "".join(pieces)
            children = (part for part in parts if not isinstance(part, ast.Constant))
        case ast.Constant(str(text)):
            yield node.lineno, text
    for child in children:
        yield from _literals(child)


def bare_texts(source):
    return [
        f"line {line}: {text}"
        for line, text in _literals(ast.parse(source))
        if SENTENCE.search(re.sub("<[^>]*>", "", text)) and not SQL.search(text)
    ]


def translated_on_import(source):
    """Such a sentence would stay in the language that the process started in."""
    tree = ast.parse(source)
    eager = {
        alias.asname or alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if EAGER.fullmatch(alias.name)
    }

    def calls(node):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in eager:
            yield f"line {node.lineno}: {ast.unparse(node)}"
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            for child in ast.iter_child_nodes(node):
                yield from calls(child)

    return list(calls(tree))
