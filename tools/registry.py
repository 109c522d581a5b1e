"""Tools: typed functions whose schema comes from their signature and whose description is their docstring."""

import inspect
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

from providers.messages import ToolCall, ToolResult, ToolSpec
from providers.model import Notice
from providers.runtime import in_thread
from tools.errors import SearchKeyRefused, ToolError, Unreadable
from tools.workspace import Workspace

if TYPE_CHECKING:
    from pydantic import BaseModel

Function = TypeVar("Function", bound=Callable[..., Any])


class Tool:
    """A parameter of type Workspace is filled in by us and hidden from the model."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.name = function.__name__
        self._function = function
        self._types = get_type_hints(function, include_extras=True)
        self._injected = [name for name, kind in self._types.items() if kind is Workspace]

    @cached_property
    def _arguments(self) -> type["BaseModel"]:
        from pydantic import ConfigDict, create_model

        fields: dict[str, Any] = {
            name: (self._types[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(self._function).parameters.items()
            if name not in self._injected
        }
        return create_model(self.name, __config__=ConfigDict(coerce_numbers_to_str=True), **fields)

    @cached_property
    def spec(self) -> ToolSpec:
        schema = self._arguments.model_json_schema()
        # Titles repeat the names, at a cost in tokens on every call.
        for part in (schema, *schema["properties"].values()):
            part.pop("title", None)
        return ToolSpec(self.name, " ".join((self._function.__doc__ or "").split()), schema)

    async def run(self, call: ToolCall, workspace: Workspace) -> str:
        from pydantic import ValidationError

        if call.arguments is None:
            raise ToolError("the arguments were not a JSON object")
        try:
            arguments = dict(self._arguments.model_validate(call.arguments))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            raise ToolError("; ".join(faults)) from error
        bound = partial(self._function, **arguments, **dict.fromkeys(self._injected, workspace))
        return str(await (bound() if inspect.iscoroutinefunction(self._function) else in_thread(bound)))


class Toolbox:
    def __init__(self, functions: Iterable[Callable[..., Any]] = ()) -> None:
        self._tools: dict[str, Tool] = {}
        for function in functions:
            self.register(function)

    def register(self, function: Function) -> Function:
        """Fails if the signature makes no schema."""
        tool = Tool(function)
        self._tools[tool.spec.name] = tool
        return function

    @property
    def specs(self) -> list[ToolSpec]:
        return [tool.spec for tool in self._tools.values()]

    async def run(self, call: ToolCall, workspace: Workspace) -> ToolResult:
        try:
            if call.name not in self._tools:
                raise ToolError(f"there is no tool named {call.name}; use one of: {', '.join(self._tools)}")
            return ToolResult(call, await self._tools[call.name].run(call, workspace))
        except (ToolError, Unreadable) as error:
            return ToolResult(call, f"Error: {error}", is_error=True)
        except SearchKeyRefused:
            raise
        except Exception as error:  # A plug-in's fault must not cost the question.
            workspace.emit(Notice(f"The tool {call.name} failed ({type(error).__name__})."))
            return ToolResult(call, "Error: the tool failed; go on without it", is_error=True)
