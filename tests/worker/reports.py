from milaan_store.reports.as_json import report_as_json
from milaan_store.reports.building import build_report


def load_report(session, viewer, check):
    return report_as_json(build_report(session, viewer, check))
