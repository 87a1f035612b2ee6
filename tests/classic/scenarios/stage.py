"""What a scenario works with: the package under test, and a scripted server for its models."""

import base64
import importlib
import io
import json
import os
from unittest import mock

from PIL import Image

from tests.support.server import KEY, ModelServer, Raw, said


class Stage(ModelServer):
    def __init__(self, package):
        super().__init__()
        self.package, self.autogen, self.others = package, importlib.import_module(package), []
        self._environment = mock.patch.dict(os.environ, OPENAI_BASE_URL=f"{self.address}/v1")

    def __enter__(self):
        self._environment.start()
        return super().__enter__()

    def __exit__(self, *error):
        self._environment.stop()
        super().__exit__(*error)

    def answer(self, request):
        if request.path.endswith("/chat/completions"):
            reply = super().answer(request)
            return Raw(reply.status, reply.body | {"model": request.body["model"]})
        self.others.append(request.body)
        if request.path.endswith("/images/generations"):
            self.files["/made.png"] = Raw(200, png("green"))
            return Raw(200, {"created": 0, "data": [{"url": f"{self.address}/made.png"}]})
        chunks = [{"text": request.body["prompt"] + words, "error_code": 0} for words in ("It is", "It is red.")]
        return Raw(200, "".join(json.dumps(chunk) + "\0" for chunk in chunks))

    def module(self, path):
        return importlib.import_module(f"{self.package}.{path}")

    def llm(self, *replies, model="m", **more):
        self.replies.setdefault(model, []).extend(replies)
        return {"config_list": [self.entry(model, price=[1, 2])], "cache_seed": None, **more}

    def agent(self, name, text=None, **options):
        options = {"human_input_mode": "NEVER", "system_message": f"Be {name}.", "description": f"{name}!"} | options
        return self.autogen.ConversableAgent(name, default_auto_reply=text or f"{name} speaks", **options)

    def sent(self, model="m"):
        """The role and content of each request's messages."""
        return [[[m["role"], shown(m.get("content"))] for m in each.body["messages"]] for each in self.to(model)]

    key = KEY


def tool_call(*named_arguments):
    calls = [
        {"id": f"id{place}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for place, (name, arguments) in enumerate(named_arguments)
    ]
    return said(None, "tool_calls", tool_calls=calls)


def png(color, size=(8, 6)):
    file = io.BytesIO()
    Image.new("RGB", size, color).save(file, "PNG")
    return file.getvalue()


def shown(value):
    """With a size and a colour for each picture, since encoders differ."""
    if isinstance(value, dict):
        return {name: shown(each) for name, each in value.items() if each != "auto"}
    if isinstance(value, list | tuple):
        return [shown(each) for each in value if each != {"type": "text", "text": ""}]
    if isinstance(value, str) and value.startswith(("data:image", "iVBOR")):
        return ["encoded", plain(Image.open(io.BytesIO(base64.b64decode(value.rpartition(",")[2]))))]
    return value


def plain(value):
    return [value.size, value.convert("RGB").getpixel((0, 0))] if isinstance(value, Image.Image) else value.name


def raises(kind, function, *arguments, **options):
    try:
        function(*arguments, **options)
    except kind:
        return True
    return False


def contents(result):
    return [message["content"] for message in result.chat_history]
