"""The commands, and the one line that a mistake gets."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from coterie.cli.commands import (
    alternatives,
    around,
    compare,
    cut,
    detect,
    generate,
    info,
    methods,
    study,
    track,
)
from coterie.cli.commands.map import map_
from coterie.cli.shared_options import with_groups
from coterie.cli.terminal import printable
from coterie.core.errors import CoterieError
from coterie.core.spelling import spelled_as_flags
from coterie.core.version import __version__

MISTAKE = 2
# Older releases of Typer raise Click's errors and newer ones their own, under no common name.
UsageError: Any = typer.BadParameter.__base__

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in detect.detect, cut.cut, track.track, around.around, compare.compare, info.info:
    app.command()(with_groups(command))
app.command()(methods.methods)
app.command()(alternatives.alternatives)
app.command("map")(map_)
app.add_typer(generate.app, name="generate")
app.add_typer(study.app, name="study")


@app.callback(invoke_without_command=True)
def coterie(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Find the communities in a network, at every scale. Try: coterie detect karate"""
    if version:
        typer.echo(f"coterie {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def run(arguments: Sequence[str] | None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that lack a character
    try:
        with spelled_as_flags():
            status = typer.main.get_command(app).main(arguments, "coterie", standalone_mode=False)
        return status or 0
    except UsageError as error:
        command = context.command_path if (context := getattr(error, "ctx", None)) else "coterie"
        message = " ".join(error.format_message().split())
        stop = "" if message.endswith((".", "?", "?)")) else "."
        return _refuse(f"{message}{stop} See `{command} --help`.")
    except CoterieError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("The memory ran out. Close other programs, or use a larger machine.")
    except OSError as error:
        if error.filename is None and sys.__stdout__ and sys.stdout is sys.__stdout__:
            # Standard output may be what failed, and Python would try it again on leaving.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())
        return _refuse(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.")


def _refuse(message: str) -> int:
    print(f"Error: {printable(message)}", file=sys.stderr)
    return MISTAKE
