import os
import re
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from tests.support.files import write
from tests.support.processes import COMMAND
from tests.support.shop import FALSE, MET, QUESTION, TRUE, ingest_shop

CITED = [
    ("sources", {}, "shop: searchable, 7 files"),
    ("search", {"query": "overdue", "sources": ["shop"]}, "billing/fees.py:1-8  (shop"),
    ("read", {"source": "shop", "path": "billing/fees.py", "start_line": 8}, "8      return days"),
    ("symbols", {"source": "shop", "query": "late"}, "billing/fees.py:6-8 function late_fee"),
    ("symbols", {"source": "shop", "query": "rule_499"}, "def rule_499(**options)"),
    ("symbols", {"source": "shop", "query": "fees.py"}, "function late_fee"),
    ("definition", {"symbol": "late_fee"}, "8      return days"),
    ("section", {"heading": "requirements"}, "spec.md:"),
    ("grep", {"text": "LATE_FEE(|nowhere"}, "[desk/returns.py:8]"),
    ("calls", {"symbol": "take_back"}, "tests/test_returns.py:5 test_take_back"),
    ("calls", {"symbol": "take_back"}, "billing/fees.py::late_fee on line 8"),
    ("impact", {"symbol": "late_fee"}, "desk/returns.py:8 take_back, depth 1"),
    ("inventory", {"source": "shop", "kind": "variable"}, "SHOP_REGION [serve.py:3]"),
    ("flow", {"source": "shop", "start": "take_back"}, "late_fee [desk/returns.py:8]"),
    ("flow", {"source": "shop"}, "main serve.py [serve.py:"),
    ("history", {"source": "shop", "target": "late_fee"}, "No history: git has no commits"),
    ("search_history", {"source": "shop", "query": "fee"}, "No history: git has no commits"),
    ("overview", {"source": "shop"}, "[README.md:3]"),
    ("overview", {"source": "shop", "breadcrumbs": ["billing"]}, "late_fee"),
    ("locate", {"request": "Cap the fee for overdue days"}, "billing/fees.py:6-8 late_fee"),
    ("trace", {"requirements": [MET]}, "billing/fees.py:6-8 late_fee"),
    ("trace", {"spec": "spec", "sources": ["shop"]}, "no related code: R-2"),
    ("ask", {"question": QUESTION, "sources": ["shop"]}, "[billing/fees.py:6-8]"),
    ("verify", {"text": f"{TRUE}\n\n{FALSE}"}, "1 unsupported, 0 not checked"),
    ("verify", {"text": "`rule_499` takes `**options` (rules.py:500)."}, "takes `**options`"),
]
CUT = [
    ("symbols", {"source": "shop", "query": "rule_"}, "and 460 more"),
    ("read", {"source": "shop", "path": "rules.py"}, "… to line 500"),
    ("search", {"query": "path:wide.txt"}, "…"),
]
REFUSED = [
    ("read", {"source": "shop", "path": "../spec/spec.md"}, "no indexed file"),
    ("symbols", {"source": "nope"}, "The sources are: shop, spec"),
    ("search", {"query": "fee", "k": 0}, "greater than or equal to 1"),
    ("trace", {}, "Give requirements"),
]


def test_the_official_client_uses_every_tool_over_stdio(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CODELOUPE_EMBEDDINGS", "false")
    rules = "".join(f"def rule_{number}(): pass\n" for number in range(499))
    rules += "def rule_499(**options): pass\n"
    write(tmp_path / "shop", {"rules.py": rules, "wide.txt": "Some words. " * 60})
    serve = 'import os\nif __name__ == "__main__":\n    print(os.getenv("SHOP_REGION"))\n'
    write(tmp_path / "shop", {"serve.py": serve})
    ingest_shop(home, tmp_path)
    server = StdioServerParameters(command=str(COMMAND), args=["mcp"], env=dict(os.environ))
    calls = [*CITED, *CUT, *REFUSED]

    async def session():
        async with Client(server) as client:
            results = [await client.call_tool(name, arguments) for name, arguments, _ in calls]
            return (await client.list_tools()).tools, results

    tools, results = anyio.run(session)

    for call, result in zip(calls, results, strict=True):
        (content,) = result.content
        assert (result.is_error, call[2] in content.text) == (call in REFUSED, True), content.text
        assert len(content.text) < 10_000
    manual = (Path(__file__).parents[2] / "docs/mcp.md").read_text(encoding="utf-8")
    assert [tool.name for tool in tools] == re.findall(r"(?m)^\| `(\w+)`", manual)
    assert {tool.name for tool in tools} == {name for name, *_ in CITED}
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
