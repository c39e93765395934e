from click.testing import CliRunner

from milaan_cli.main import milaan


def run(*arguments, **options):
    """A `milaan` command, in this process."""
    return CliRunner().invoke(milaan, list(map(str, arguments)), catch_exceptions=False, **options)
