"""`--mcp`: the reader as tools for a language model, which does the talking while the rules do the deciding."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from clausewise.errors import ClausewiseError, shorten
from model.bundle import RulebookReader
from pipelines.serve import schemas
from pipelines.serve.schemas import Facts, History, Question, RuleText, Scenario
from pipelines.serve.service import BadField, Service, report_crash
from pipelines.serve.worker import Busy, Worker

_INSTRUCTIONS = (
    "These tools decide by written rules. Never give a Yes or No of your own. While a result has a follow_up, put it "
    "to the person, and call again with the whole history, in which that question stands word for word beside their "
    "reply. Give the reasons with a verdict, and pass on any notice."
)


class _StrictServer(MCPServer):
    """The SDK passes over an unknown argument, and with it whatever the person had said there."""

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            if tool.name == name and (unknown := arguments.keys() - (known := tool.input_schema["properties"])):
                raise ToolError(f"There is no argument {shorten(min(unknown))}. Use {', '.join(known)}.")
        return await super().call_tool(name, arguments, context)


def make_mcp_server(service: Service, worker: Worker) -> MCPServer:
    """Return the server. A bundle has no rules to screen or search, so it offers only `answer`."""
    # Below this level, the SDK prints a refusal's words, which may quote the person.
    server = _StrictServer("clausewise", instructions=_INSTRUCTIONS, version=version("clausewise"), log_level="WARNING")

    async def run(work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return await worker.run(work, *arguments)
        except ClausewiseError as error:
            raise ToolError(f"{error.field}: {error}" if isinstance(error, BadField) else str(error)) from None
        except Busy:
            raise ToolError("Too many requests are waiting. Try again in a moment.") from None
        except Exception as error:
            report_crash(error)
            raise ToolError("The server failed.") from None

    async def answer(
        question: Question,
        rule_text: RuleText = "",
        scenario: Scenario = "",
        history: History = [],  # noqa: B006  (it is only read, and a schema shows it)
        facts: Facts = None,
    ) -> schemas.Answer:
        """Answer a person's question about a rule with Yes, No or Irrelevant, or give the follow-up question to ask."""
        said = {"scenario": scenario, "history": history, "facts": facts}
        request = schemas.AnswerRequest.model_validate({"rule_text": rule_text, "question": question, **said})
        return schemas.Answer(**await run(service.answer, request))

    async def screen(scenario: Scenario = "", history: History = [], facts: Facts = None) -> schemas.Screening:  # noqa: B006
        """Answer "What can I get?": give every rule's answer so far, and the one question to ask next."""
        request = schemas.ScreenRequest(scenario=scenario, history=history, facts=facts)
        return schemas.Screening(**await run(service.screen, request))

    async def search(query: Question, limit: Annotated[int, Field(ge=1)] = 5) -> list[schemas.Rule]:
        """Find the rules that best match some words. Pass a rule's own question to `answer`."""
        return await run(service.rules, query, limit)

    tools: list[Any] = [answer, screen, search] if isinstance(service.reader, RulebookReader) else [answer]
    for tool in tools:
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    return server
