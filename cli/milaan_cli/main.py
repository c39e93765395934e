"""The `milaan` command. A subcommand's module is imported only when it is run."""

import ast
import atexit
import gc
import importlib
import os
import sys
from pathlib import Path
from typing import Any

import click

from milaan_engine.errors import MilaanError

COMMANDS = Path(__file__).parent / "commands"


class Milaan(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in COMMANDS.glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"milaan_cli.commands.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(name)) for name in self.list_commands(ctx)])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MilaanError as error:
            raise click.ClickException(error.message) from error
        except click.BadParameter as error:
            # Without its context it prints the cause alone, and not the usage.
            error.ctx = None
            raise
        except (BrokenPipeError, click.ClickException, click.exceptions.Exit):
            raise
        except Exception as error:
            from milaan_store.errors import outage

            if known := outage(error):
                raise click.ClickException(known.message) from error
            raise


def _summary(name: str) -> str:
    source = (COMMANDS / f"{name}.py").read_text(encoding="utf-8")
    return (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0]


@click.group(cls=Milaan, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="milaan")
def milaan() -> None:
    """Find reused text in Hindi and English: copied, reworded or translated."""


def main() -> None:
    # Idle transformer threads would spin, and slow the Python between their calls.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    # The matrices are small: sharing one out costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # By default the collector walks the word lists so often that it takes a twelfth of a check.
    gc.set_threshold(50_000)
    # It would walk them once more at the exit.
    atexit.register(gc.freeze)
    # Hindi must print, and JSON be UTF-8, whatever the locale says.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    milaan(prog_name="milaan")
