def pytest_terminal_summary(terminalreporter):
    """The counts of each pair."""
    reports = [report for outcome in ("passed", "failed") for report in terminalreporter.stats.get(outcome, ())]
    rows = sorted(counts for report in reports for name, counts in report.user_properties if name == "differences")
    if not rows:
        return
    terminalreporter.section("differences between a hook's own agent and the bridge")
    totals = [sum(row[column] for row in rows) for column in (2, 3, 4)]
    heading = ("source", "target", "compared", "announced", "unannounced")
    for row in (heading, *rows, (f"{len(rows)} pairs", "", *totals)):
        terminalreporter.line("{:<14}{:<16}{:>9}{:>11}{:>13}".format(*row))
