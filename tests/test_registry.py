from providers.messages import ToolCall
from tools.pages import PageReader
from tools.registry import Toolbox
from tools.workspace import Sources, Workspace


def test_a_tool_is_one_typed_function_and_one_registration(wait):
    toolbox = Toolbox()

    @toolbox.register
    def repeat(workspace: Workspace, word: str, times: int = 2) -> str:
        """Repeat a word."""
        return workspace.question + word * times

    (spec,) = toolbox.specs
    assert (spec.name, spec.description) == ("repeat", "Repeat a word.")
    assert spec.parameters == {
        "type": "object",
        "properties": {"word": {"type": "string"}, "times": {"type": "integer", "default": 2}},
        "required": ["word"],
    }
    workspace = Workspace("Q:", Sources(PageReader()), print)
    assert wait(toolbox.run(ToolCall("1", "repeat", {"word": "a", "times": "3"}), workspace)).text == "Q:aaa"
    assert wait(toolbox.run(ToolCall("2", "repeat", {"word": "a", "times": "x"}), workspace)).is_error
