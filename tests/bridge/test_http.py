import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hookshift.bridge.http import post
from tests.providers.plugin_family.test_target import each_host, run
from tests.providers.recordings import AGENTS
from tests.providers.simulated_agent import play, shell

DENIAL = {"decision": "block", "reason": "the server says no"}


class Judge(BaseHTTPRequestHandler):
    def do_POST(self):
        given = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, given))
        body = json.dumps(DENIAL if "MARK" in json.dumps(given) else {}).encode()
        self.send_response({"/forbidden": 403, "/moved": 307}.get(self.path, 200))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        try:
            for _ in range(40 if self.path == "/dripping" else 0):
                self.wfile.write(b" ")
                time.sleep(0.05)
            self.wfile.write(body)
        except OSError:
            pass

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Judge) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def install(workspace, url, target="codex", **fields):
    handler = {"type": "http", "url": url, **fields}
    file = workspace.write("given.json", {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}})
    workspace.convert("claude-code", target, file)


@pytest.mark.parametrize("target", AGENTS)
def test_it_guards_and_is_sent_its_own_agents_payload(workspace, server, target):
    install(workspace, server.url, target)
    assert "the server says no" in play(workspace, target, shell("echo MARK")).reason
    assert play(workspace, target, shell("ls")).verdict == "pass"
    assert [(given["tool_name"], given["tool_input"]["command"]) for *_, given in server.requests] == [
        ("Bash", "echo MARK"),
        ("Bash", "ls"),
    ]


@each_host
def test_it_guards_through_a_generated_plugin(workspace, server, host):
    install(workspace, server.url, host)
    reasons = run(workspace, host, 'report([await shell("touch MARK"), await shell("ls")]);')
    assert reasons == [["the server says no", None]]


def test_only_the_listed_variables_fill_a_header(workspace, server, monkeypatch):
    monkeypatch.setenv("LISTED", "yes")
    monkeypatch.setenv("UNLISTED", "no")
    install(workspace, server.url, headers={"X-Said": "$LISTED,${LISTED},$UNLISTED."}, allowedEnvVars=["LISTED"])
    workspace.shell("codex", "ls")
    assert server.requests[0][1]["X-Said"] == "yes,yes,."


@pytest.mark.parametrize("path", ["/forbidden", "/moved"])
@pytest.mark.parametrize(("rule", "verdict"), [("block", "deny"), ("continue", "pass")])
def test_any_status_but_2xx_is_a_failure(workspace, server, path, rule, verdict):
    install(workspace, server.url + path, onFailure=rule)
    decision = workspace.shell("codex", "echo MARK")
    assert decision.verdict == verdict and "HTTP" in decision.reason + decision.context
    assert [request[0] for request in server.requests] == [path]


def test_the_timeout_bounds_the_whole_reply(server):
    assert post({"url": f"{server.url}/dripping"}, b"{}", 0.3, {}).code is None


def test_a_url_of_another_scheme_is_a_failure(tmp_path):
    (tmp_path / "answer").write_text("{}")
    answer = post({"url": (tmp_path / "answer").as_uri()}, b"{}", 5, {})
    assert answer.code == 1 and "http" in answer.stderr


def test_a_header_that_cannot_be_sent_is_not_shown(server):
    answer = post({"url": server.url, "headers": {"X-Key": "private\n"}}, b"{}", 5, {})
    assert answer.code == 1 and "private" not in answer.stderr
