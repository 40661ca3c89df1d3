"""The `shufflescope` command."""

import io
import os
import sys
from collections.abc import Sequence

import click

from .._version import __version__
from ..core.errors import ScenarioError
from ..core.terminal import tell
from .commands import check, order
from .cost import cost
from .open import open_
from .record import record
from .report import report
from .serve import serve

_BAD_INPUT, _INTERRUPTED = 2, 130


@click.group(
    commands=[serve, order, check, cost, record, open_, report],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="shufflescope %(version)s")
def cli() -> None:
    """See the exact order that your training pipeline gives. With no command, serves the web app."""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may not know every label's letters
    # Not cli.main, which exits with 1 on a closed pipe or Ctrl+C. Here 1 means that a problem was found.
    try:
        with cli.make_context("shufflescope", words) as context:
            status: int = cli.invoke(context)
    except click.exceptions.Exit as done:  # after --help or --version
        return done.exit_code
    except click.UsageError as error:
        error.show(usage := io.StringIO())  # it quotes arguments, which may be names of files
        tell(usage.getvalue().rstrip())
        return _BAD_INPUT
    except ScenarioError as error:
        tell(str(error))
        return _BAD_INPUT
    except BrokenPipeError:  # as in `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status
