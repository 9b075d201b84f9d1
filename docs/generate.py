"""Writes the two reference pages from the code: `make docs`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from handlers.api import OPERATIONS
from handlers.entrypoints.cli import app

Schema = dict[str, Any]

NOTICE = "<!-- Written by `make docs` from the code. -->"
SERVED_BY = {"read": "Both functions; only reads.", "ci": "Both functions.", "curate": "`wiki_archive_answer` only."}


def operations() -> Iterator[str]:
    yield f"{NOTICE}\n\n# Operations\n\nEach is `POST /<name>` and an MCP tool. See also [the API](api.md)."
    shapes: Schema = {}
    for operation in OPERATIONS.values():
        request, reply = operation.request.model_json_schema(), TypeAdapter(operation.reply).json_schema()
        shapes |= request.get("$defs", {}) | reply.get("$defs", {})
        yield f"\n## {operation.name}\n\n{operation.description}\n\n{SERVED_BY[operation.access]}\n"
        if request["properties"]:
            yield "| Field | Type | Default | |\n|---|---|---|---|"
            for name, field in request["properties"].items():
                default = "required" if name in request.get("required", []) else default_of(field)
                yield f"| `{name}` | {type_of(field)} | {default} | {description_of(field)} |"
            yield ""
        yield f"Reply: {fields_of(reply)}."
    yield "\n## Shapes\n\n| Shape | Fields |\n|---|---|"
    yield from (f"| {name} | {fields_of(shape)} |" for name, shape in sorted(shapes.items()))


def type_of(field: Schema) -> str:
    if "$ref" in field:
        return f"[{field['$ref'].rpartition('/')[2]}](#shapes)"
    if "anyOf" in field:
        return " or ".join(type_of(option) for option in field["anyOf"] if option.get("type") != "null")
    if "enum" in field:
        return ", ".join(f"`{value}`" for value in field["enum"])
    bounds = f", {field['minimum']} to {field['maximum']}" if "maximum" in field else ""
    return f"list of {type_of(field['items'])}" if "items" in field else f"{field['type']}{bounds}"


def default_of(field: Schema) -> str:
    return "" if field.get("default") in (None, []) else f"`{json.dumps(field['default'])}`"


def description_of(field: Schema) -> str:
    return next((part["description"] for part in (field, *field.get("anyOf", [])) if "description" in part), "")


def fields_of(shape: Schema) -> str:
    return ", ".join(f"`{name}` ({type_of(field)})" for name, field in shape["properties"].items())


def commands() -> Iterator[str]:
    about = " ".join((app.help or "").split())
    yield f"{NOTICE}\n\n# Commands\n\n{about}\n\nExit status: 0 for success, 1 for a failure, 2 for bad usage."
    for name, command in app.commands.items():
        context = command.context_class(command, info_name=f"bibwiki {name}", terminal_width=110, show_default=True)
        yield f"\n## {name}\n\n```\n{command.get_help(context)}\n```"


if __name__ == "__main__":
    for page in (operations, commands):
        Path(__file__).with_name(f"{page.__name__}.md").write_text("\n".join(page()) + "\n", encoding="utf-8")
