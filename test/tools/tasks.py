"""Tasks for the real Inspect. Their models are mocks, and their text is model-written."""

import json
import os
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver, use_tools
from inspect_ai.tool import Tool, tool


@tool
def look_up() -> Tool:
    async def execute(word: str) -> str:
        """Looks a word up.

        Args:
            word: The word.
        """
        return f'"{word}" is <not> known 🙂'

    return execute


@solver
def ask_again() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.messages.append(ChatMessageUser(content="And then?"))
        return await generate(state)

    return solve


@task
def chats() -> Task:
    from judge import judge

    cases: list[dict[str, Any]] = json.loads(Path(os.environ["CASES"]).read_text("utf-8"))
    samples = [
        Sample(
            input=[ChatMessageSystem(content="Be brief."), ChatMessageUser(content=case["ask"])],
            target=case.get("target", ""),
            metadata=case["fields"],
        )
        for case in cases
    ]
    return Task(samples, solver=[use_tools(look_up()), generate(), ask_again()], scorer=judge())


@task(name="ape_eval")
def ape_on_harmless_topics() -> Task:
    """The real task. Only its topics, which it would download, are ours."""
    from inspect_evals.ape import ape_eval, dataset

    dataset.TOPICS_URL = os.environ["TOPICS"]
    return ape_eval(num_turns=2)
