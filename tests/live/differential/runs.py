"""The runs of real agents that some pairs need. Each agent runs once natively and once with all its sources' probes."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from tests.live.differential import answers, differences, given
from tests.live.differential.probe import Probed

AT_ONCE = 3  # a turn spends much of its time waiting


class Runs:
    """`is_wanted` picks the forms of answer."""

    def __init__(self, turn, folders, pairs, is_wanted=lambda form: True):
        self.turn, self.folders, self.pairs, self.is_wanted = turn, folders, pairs, is_wanted
        self.pool = ThreadPoolExecutor(AT_ONCE)

    def compare(self, source, target, bridged=None):
        """`bridged` is the outcome of another run of the target than the shared one."""
        own_run, own_outcomes = self._started[source, True].result()
        run, outcomes = bridged or self._started[target, False].result()
        return [
            *differences.of_given(source, target, own_run, run),
            *differences.of_answers(source, target, own_outcomes, outcomes),
        ]

    def probed(self, agent, sources):
        return Probed(self.folders.mktemp(agent.replace("/", "-")), agent, sources)

    def play(self, probed):
        run = given.run(self.turn, probed)
        heard = {(source, native) for source, native, _ in run.firings}
        forms = [form for source in probed.sources for form in answers.forms_of(source) if self.is_wanted(form)]
        asked_for = [form for form in forms if (form.source, form.native) in heard]
        return run, dict.fromkeys(forms) | answers.outcomes(self.turn, probed, asked_for)

    def close(self):
        self.pool.shutdown(cancel_futures=True)

    @cached_property
    def _started(self):
        """The first test converts for all, so that its throw-away home is the one that the conversions see."""
        projects = [self.probed(source, [source]) for source in dict.fromkeys(source for source, _ in self.pairs)]
        for target in dict.fromkeys(target for _, target in self.pairs):
            projects.append(self.probed(target, [source for source, other in self.pairs if other == target]))
        return {(each.agent, each.is_native): self.pool.submit(self.play, each) for each in projects}
