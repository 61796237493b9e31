"""What a client of an API would miss in a later OpenAPI schema."""


def breaks(old, new):
    offered, required = _offers(new), _required(new) - _required(old)
    had = _offers(old)
    return [f"gone: {' '.join(offer)}" for offer in sorted(had - offered)] + [
        f"newly required: {' '.join(place)}" for place in sorted(required) if place[:-1] in had
    ]


def _offers(schema):
    return {place for place, _ in _walk(schema)}


def _required(schema):
    return {place for place, is_required in _walk(schema) if is_required and place[2] != "reply"}


def _walk(schema):
    """Each route, parameter, field and choice, as a path of words, and whether it is required."""
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            route = (method.upper(), path)
            yield route, False
            for parameter in operation.get("parameters", ()):
                place = (*route, f"?{parameter['name']}")
                yield place, parameter.get("required", False)
                yield from _fields(schema, parameter["schema"], place)
            bodies = [("request", operation.get("requestBody", {}))]
            bodies += [("reply", body) for s, body in operation["responses"].items() if s < "300"]
            for kind, body in bodies:
                for content in body.get("content", {}).values():
                    yield (*route, kind), False
                    yield from _fields(schema, content["schema"], (*route, kind))


def _fields(schema, shape, place):
    if reference := shape.get("$ref"):
        shape = schema["components"]["schemas"][reference.rpartition("/")[2]]
    for part in (*shape.get("allOf", ()), *shape.get("oneOf", ()), shape.get("items")):
        if part:
            yield from _fields(schema, part, place)
    for choice in shape.get("enum", ()):
        yield (*place, f"={choice}"), False
    for name, field in shape.get("properties", {}).items():
        yield (*place, name), name in shape.get("required", ())
        yield from _fields(schema, field, (*place, name))
