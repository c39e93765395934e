"""The dashboard over many checks. Their rows are generated; no text is checked."""

from benchmarks.dashboard import fill
from benchmarks.wide.bench import Bench

from milaan_store.users.operations import administrator

CHECKS = 10_000


def many_checks(bench: Bench) -> None:
    count = CHECKS * bench.scale
    with bench.installation.session() as session:
        fill(session, administrator(session), count)
    size, charts, reports = f"{count:,} checks", "/dashboard", "/dashboard/reports?band=9"
    bench.time_reading("Dashboard", size, cli=("dashboard",), api=charts, page=charts)
    bench.time_reading("Dashboard: the reports of one band", size, api=reports, page=reports)
    command, api = ("dashboard", "--csv", "reports"), "/dashboard/reports.csv"
    bench.time_reading("Dashboard: export CSV", size, cli=command, api=api)
