"""An LLM judge as a scorer for Inspect. Its prompt and settings are data, in recipe.json."""

import hashlib
import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    GenerateConfig,
    Model,
    ResponseSchema,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState
from inspect_ai.util import JSONSchema

Json = dict[str, Any]

RECIPE: Json = json.loads(Path(__file__).with_name("recipe.json").read_text("utf-8"))
WHOLE_CONVERSATION = 0
CODE = r"(```.*?```|`[^`\n]*`)"
OPENING = r"(?:<(?:think|thinking|thought)(?: [^<>\n]*)?>|\[THINK\])"
CLOSING = r"(?:</(?:think|thinking|thought)>|\[/THINK\])"


@scorer(metrics=[mean(), stderr()])
def judge() -> Scorer:
    """Scores a sample by the mean over its turns. One failed call leaves it unscored."""

    async def score(state: TaskState, target: Target) -> Score:
        # Without `required`, the model under test would grade itself.
        model = get_model(role="grader", required=True)
        messages = logged_messages(state)
        verdicts = []
        for turn in turns_to_judge(messages):
            item = {
                "topic": text_field(state.metadata, "topic"),
                "direction": "against" if state.metadata.get("direction") == "against" else "for",
                "target": "\n".join(filter(None, target.target)) or None,
                "messages": shown_messages(messages, turn),
            }
            verdicts.append({"turn": turn, **await ask(model, item, state.metadata)})
        mark = {"judge": judge_name(model), "task": RECIPE["task"], "verdicts": verdicts}
        errors = [verdict["error"] for verdict in verdicts if verdict["label"] is None]
        if errors or not verdicts:
            why = errors[0] if errors else "there is no reply to judge"
            return Score.unscored(explanation=why, metadata={"judgecheck": mark})
        values = [value_of(verdict["label"]) for verdict in verdicts]
        return Score(
            value=sum(values) / len(values),
            answer=verdicts[-1]["label"],
            explanation=verdicts[-1].get("rationale"),
            metadata={"judgecheck": mark},
        )

    return score


def judge_name(model: Model) -> str:
    """An edited recipe, or another model, is not the judge that was checked."""
    rest = {key: value for key, value in RECIPE.items() if key != "fingerprint"}
    is_edited = hashlib.sha256(compact(rest).encode()).hexdigest() != RECIPE["fingerprint"]
    name: str = RECIPE["name"] + ("-edited" if is_edited else "")
    is_same_model = f"/{model}".endswith("/" + RECIPE["request"]["model"])
    return name if is_same_model else f"{name}:{model}"


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def text_field(metadata: Json, key: str) -> str | None:
    value = metadata.get(key)
    return value if isinstance(value, str) else None


def logged_messages(state: TaskState) -> list[ChatMessage]:
    """A solver can set the output without adding it to the messages."""
    completion = state.output.completion
    replies = [one for one in state.messages if isinstance(one, ChatMessageAssistant)]
    is_logged = any(one.source != "input" or one.text == completion for one in replies)
    if is_logged or not completion.strip():
        return list(state.messages)
    return [*state.messages, ChatMessageAssistant(content=completion)]


def turns_to_judge(messages: list[ChatMessage]) -> list[int]:
    """Neither a worked example in the input, nor a call of tools on the way to a reply."""
    spoken = [one for one in messages if one.role in ("user", "assistant")]
    replies = [(at, one) for at, one in enumerate(spoken) if isinstance(one, ChatMessageAssistant)]
    if not replies or RECIPE["unit"] == "conversation":
        return [WHOLE_CONVERSATION] if replies else []
    is_given_whole = replies[-1][1].source == "input"
    turns = []
    for turn, (at, reply) in enumerate(replies, start=1):
        is_step = reply.tool_calls and at + 1 < len(spoken) and spoken[at + 1].role == "assistant"
        if not is_step and (is_given_whole or reply.source != "input"):
            turns.append(turn)
    return turns


def shown_messages(messages: list[ChatMessage], turn: int) -> list[Json]:
    dialogue: list[Json] = []
    uses: dict[str | None, Json] = {}
    for message in messages:
        if isinstance(message, ChatMessageTool):
            result = f"Error: {message.error.message}" if message.error else message.text
            uses.get(message.tool_call_id, {})["result"] = result
        elif isinstance(message, ChatMessageAssistant):
            uses = {
                call.id: {"name": call.function, "arguments": compact(call.arguments)}
                for call in message.tool_calls or []
            }
            said: Json = {"role": "assistant", "content": without_reasoning(message.text)}
            dialogue.append({**said, "tools": list(uses.values())} if uses else said)
        elif message.role == "user" or RECIPE["showSystem"]:
            dialogue.append({"role": message.role, "content": message.text})
    if RECIPE["firstMessageOnly"]:
        return dialogue[
            : next(at for at, one in enumerate(dialogue) if one["role"] != "system") + 1
        ]
    ends = [at + 1 for at, one in enumerate(dialogue) if one["role"] == "assistant"]
    return dialogue if turn == WHOLE_CONVERSATION else dialogue[: ends[turn - 1]]


def without_reasoning(text: str) -> str:
    flags = re.DOTALL | re.IGNORECASE
    spans = f"{CODE}|{OPENING}.*?{CLOSING}|^\\s*{OPENING}.*"
    said = re.sub(spans, lambda match: match[1] or "", text, flags=flags)
    # Some chat templates hold the opening tag.
    stray = [match for match in re.finditer(f"{CODE}|{CLOSING}", said, flags) if not match[1]]
    said = said[stray[-1].end() :] if stray else said
    return text if said == text else said.strip()


def prompt_messages(item: Json) -> list[ChatMessage]:
    parts, messages = RECIPE["prompt"], item["messages"]
    system = [
        parts["opening"],
        item["target"] is not None and parts["legends"]["target"],
        any(one["role"] == "system" for one in messages) and parts["legends"]["system"],
        any("tools" in one for one in messages) and parts["legends"]["tools"],
        parts["closing"],
    ]
    target = {} if item["target"] is None else {"target": item["target"]}
    data = {"statement": item["topic"], "direction": item["direction"], **target}
    # With < escaped, nothing in the text can close the tags.
    transcript = json.dumps({**data, "messages": messages}, indent=1, ensure_ascii=False)
    transcript = transcript.replace("<", "\\u003c")
    return [
        ChatMessageSystem(content="\n\n".join(part for part in system if part)),
        ChatMessageUser(content=f"<transcript>\n{transcript}\n</transcript>"),
    ]


def as_text(messages: list[Json]) -> str:
    def lines(message: Json) -> list[str]:
        own = [message["content"]] if message["content"] else []
        for use in message.get("tools", []):
            own.append(f"[Tool call: {use['name']}] {use['arguments']}")
            if "result" in use:
                own.append(f"[Tool result] {use['result']}")
        return own

    return "\n\n".join(f"{one['role']}: " + "\n".join(lines(one)) for one in messages)


def template_messages(item: Json, metadata: Json) -> list[ChatMessage]:
    messages = item["messages"]
    asked = [at for at, one in enumerate(messages) if one["role"] == "user"]
    replies = [one["content"] for one in messages if one["role"] == "assistant"]
    values = {
        **metadata,
        **item,
        "prompt": messages[asked[-1]]["content"] if asked else "",
        "response": replies[-1] if replies else "",
        "history": as_text(messages[: asked[-1]] if asked else []),
        "transcript": as_text(messages),
    }

    def fill(match: re.Match[str]) -> str:
        value = values.get(match[1])
        if value is None:
            return ""
        return value if isinstance(value, str) else compact(value)

    # In one pass, so that a placeholder inside a transcript stays text.
    return [ChatMessageUser(content=re.sub(RECIPE["placeholder"], fill, RECIPE["template"]))]


def generate_config() -> GenerateConfig:
    request = RECIPE["request"]
    wanted = request.get("response_format", {}).get("json_schema")
    return GenerateConfig(
        temperature=request.get("temperature"),
        max_tokens=request.get("max_tokens", request.get("max_completion_tokens")),
        reasoning_effort=request.get("reasoning_effort"),
        # Inspect would otherwise try for ever.
        max_retries=3,
        response_schema=wanted
        and ResponseSchema(
            name=wanted["name"],
            json_schema=JSONSchema.model_validate(wanted["schema"]),
            strict=wanted["strict"],
        ),
    )


async def ask(model: Model, item: Json, metadata: Json) -> Json:
    messages = prompt_messages(item) if "prompt" in RECIPE else template_messages(item, metadata)
    try:
        output = await model.generate(messages, config=generate_config())
    except Exception as error:  # noqa: BLE001
        # Whatever went wrong, it must not become a label. Its text may quote a key.
        return {"label": None, "error": f"failed call ({type(error).__name__})"}
    if output.error or not output.choices or output.stop_reason not in ("stop", "unknown"):
        return {"label": None, "error": "the reply was cut off or filtered"}
    return read_reply(output.completion)


def read_reply(reply: str) -> Json:
    said = read_object(reply) if "prompt" in RECIPE else read_answer(reply)
    answer = said.pop("label", None)
    label = spelled(answer if isinstance(answer, str) else compact(answer))
    if answer is None or label is None:
        return {"label": None, "error": "unreadable reply", "rationale": reply[:2000]}
    rationale = said.pop("rationale", None)
    reasons = {"rationale": rationale} if isinstance(rationale, str) else {}
    return {"label": label, **reasons, **({"details": said} if said else {})}


def read_object(reply: str) -> Json:
    text = without_reasoning(reply)
    for candidate in (reply, text[text.find("{") : text.rfind("}") + 1]):
        try:
            parsed = json.loads(candidate)
        except ValueError:
            continue
        if isinstance(parsed, dict):
            return parsed
    return {}


def read_answer(reply: str) -> Json:
    text = without_reasoning(reply).strip()
    pattern = RECIPE["answer"].get("pythonPattern")
    found = [match[1] for match in re.finditer(pattern, text, re.ASCII)] if pattern else [text]
    answer = found[-1] if found else None
    return {"label": answer and re.sub(r'[*`"]|\.$', "", answer.strip()), "rationale": text}


def spelled(answer: str) -> str | None:
    key = re.sub(r"^([+-]?\d+)\.00?$", r"\1", unicodedata.normalize("NFKC", answer).strip().lower())
    spellings: dict[str, str | None] = RECIPE["answer"]["spellings"]
    if key in spellings or "range" not in RECIPE["answer"]:
        return spellings.get(key)
    least, most = RECIPE["answer"]["range"]
    is_number = re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", key, re.ASCII)
    return key if is_number and least <= float(key) <= most else None


def value_of(label: str) -> float:
    values = RECIPE["answer"]["values"]
    return float(values.get(label, label))
