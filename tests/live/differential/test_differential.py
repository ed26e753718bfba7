"""A hook fares through the bridge as it does in its own agent, or a note says how it does not."""

from contextlib import closing

import pytest

from hookshift.canonical import event as ev
from tests.live.differential.probe import SOURCES
from tests.live.differential.runs import Runs
from tests.live.releases import RELEASES, agent_of

PAIRS = [(source, target) for target in RELEASES for source in SOURCES if source != agent_of(target)]
SAMPLE = [("gemini-cli", "claude-code"), ("claude-code", "pi"), ("gemini-cli", "pi")]
# Text in the bridge, what it is changed to, and the difference that has to show.
FAULTS = [
    ('"timeout", unit=1000', '"timeout", unit=1', "PreToolUse shell, tool_input.timeout:"),
    ('"PI_CODING_AGENT"', '"PI_AGENT"', "PreToolUse shell, $PI_CODING_AGENT:"),
    ('"cwd": "cwd"', '"cwd": "folder"', "PreToolUse shell, cwd:"),
    ('.permissionDecision": verdict', '.decision": verdict', '"permissionDecision": "deny"'),
    ('if "cwd" in route else event.root', 'if "cwd" in route else "/"', "PreToolUse shell, working folder:"),
]


def chosen(pairs):
    return pytest.mark.parametrize("pair", pairs, ids="{0[0]}-to-{0[1]}".format)


@pytest.fixture(scope="module")
def runs(request, turn, tmp_path_factory):
    """Only for the pairs that this session has selected."""
    pairs = [item.callspec.params["pair"] for item in request.session.items if "runs" in item.fixturenames]
    with closing(Runs(turn, tmp_path_factory, pairs)) as runs:
        yield runs


@pytest.fixture(scope="module")
def sample(turn, tmp_path_factory):
    def fits_one_turn(form):
        return form.event in ev.TOOL_EVENTS and not form.ends

    with closing(Runs(turn, tmp_path_factory, SAMPLE, fits_one_turn)) as runs:
        yield runs


def unannounced(comparisons):
    return [str(each) for each in comparisons if each.differs and not each.announced]


def check(runs, pair, record_property):
    comparisons = runs.compare(*pair)
    announced, silent = [each for each in comparisons if each.announced], unannounced(comparisons)
    record_property("differences", (*pair, len(comparisons), len(announced), len(silent)))
    print(*announced, sep="\n")
    assert any(each.what.endswith("shell, fired") and not each.differs for each in comparisons)
    assert not silent, "\n".join(silent)


@chosen(PAIRS)
def test_every_difference_is_announced(pair, runs, record_property):
    check(runs, pair, record_property)


@pytest.mark.smoke
@chosen(SAMPLE)
def test_every_difference_in_a_sample_is_announced(pair, sample, record_property):
    check(sample, pair, record_property)


@pytest.mark.smoke
def test_a_fault_in_the_bridge_is_found(sample):
    probed = sample.probed("pi", ["claude-code"])
    bundle = probed.project / ".hookshift/bridge.bundle"
    text = bundle.read_text()
    for right, wrong, _ in FAULTS:
        assert right in text
        text = text.replace(right, wrong)
    bundle.write_text(text)
    found = "\n".join(unannounced(sample.compare("claude-code", "pi", sample.play(probed))))
    assert [sign for _, _, sign in FAULTS if sign not in found] == []
