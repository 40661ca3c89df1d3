"""The `shufflescope` command."""

import argparse
import json
import os
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from ._result import Result, order_document, report_document
from ._version import __version__
from .analysis.findings import Diagnosis
from .analysis.plain import plain_measures, unchecked
from .analysis.words import count
from .engine.meter import Meter
from .exchange import code_out, text
from .scenario.document import Scenario, from_document, parse_json
from .scenario.errors import ScenarioError
from .scenario.limits import Limits, for_listing

_BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    args = _parser().parse_args(words)
    try:
        status: int = args.command(args)
        sys.stdout.flush()
    except ScenarioError as error:
        print(error, file=sys.stderr)
        return _BAD_INPUT
    except BrokenPipeError:  # as in `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="shufflescope",
        description="See the exact order that your training pipeline gives. With no command, serves the web app.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"shufflescope {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="serve the web app", allow_abbrev=False)
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serve.add_argument("--port", type=_port, default=8000, help="0 picks a free one (default: %(default)s)")
    serve.add_argument("--lessons", type=_folder, metavar="FOLDER", help="a folder of your own lessons")
    serve.set_defaults(command=_serve)

    order = commands.add_parser("order", help="print the batches of a scenario", allow_abbrev=False)
    check = commands.add_parser("check", help="print findings and fixes; exit 1 on a problem", allow_abbrev=False)
    for command, run, route in ((order, _order, "order"), (check, _check, "simulate")):
        command.add_argument("file", metavar="FILE", help="a scenario, or - for standard input")
        command.add_argument("--json", action="store_true", help=f"print what /api/v1/{route} answers")
        command.set_defaults(command=run)
    return parser


def _port(word: str) -> int:
    if not word.isdecimal() or int(word) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {word!r}")
    return int(word)


def _folder(word: str) -> Path:
    if not Path(word).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {word!r}")
    return Path(word)


def _read(name: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise ScenarioError((), f"Cannot read {name}: {error.strerror}.") from None


def _scenario(args: argparse.Namespace) -> Scenario:
    return from_document(parse_json(_read(args.file)))


def _serve(args: argparse.Namespace) -> int:
    from .web.server import CannotListen, serve  # the other commands start faster without FastAPI

    try:
        serve(args.host, args.port, args.lessons)
    except CannotListen as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _order(args: argparse.Namespace) -> int:
    diagnosis = Diagnosis(_scenario(args), Meter(for_listing(Limits())))
    if args.json:
        print(json.dumps(order_document(Result(diagnosis))))
        return 0
    if cause := diagnosis.run.unrepeatable:
        print(f"Not exact: {cause.text}. This is one possible order.", file=sys.stderr)
    print("\n".join(text.lines(diagnosis.run)).rstrip())
    return 0


def _check(args: argparse.Namespace) -> int:
    diagnosis = Diagnosis(_scenario(args), Meter(Limits()))
    result = Result(diagnosis)
    print(json.dumps(report_document(result)) if args.json else "\n".join(_readable(result, diagnosis)))
    return 1 if diagnosis.problems else 0


def _readable(result: Result, diagnosis: Diagnosis) -> Iterator[str]:
    for finding in result.findings:
        yield f"{finding.severity} [{finding.code}] {finding.message}"
        yield textwrap.fill(f"Why: {finding.why}", 100, initial_indent="  ", subsequent_indent="    ")
        if finding.fix:
            yield f"  Fix: {finding.fix.label}"
            yield textwrap.indent(code_out.snippet(finding.fix.scenario), "    ")
        elif finding.no_fix:
            yield f"  {finding.no_fix}"
        yield ""
    for name, here, full, _ in plain_measures(diagnosis.measures):
        yield f"{name}: {here} (a full shuffle: {full})"
    problems = count(len(diagnosis.problems), "problem") if diagnosis.problems else "No problems"
    yield f"\n{problems} in {'the exact' if result.exact else 'one possible'} order of {result.modelled}."
    yield from filter(None, [not diagnosis.problems and unchecked(diagnosis.run), diagnosis.run.caveat])
