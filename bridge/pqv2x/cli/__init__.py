"""The `pqv2x` command. Subcommands import what they need as they run, so help is quick."""

import gc
import locale
import os
import sys
import warnings
from functools import cache
from importlib import import_module

from pqv2x.errors import InputError, RunError
from pqv2x.experiment.terminal import printable, say, tolerate_any_encoding
from pqv2x.garbage import seldom_collected
from pqv2x.interruption import interruptible

# Each command's module and function, in the order of `--help`.
_SUBCOMMANDS = {
    "run": ("sweeps", "run"),
    "compare": ("compare", "command"),
    "design": ("design", "command"),
    "migrate": ("migrate", "command"),
    **{name: ("sweeps", name) for name in ("capacity", "attack")},
    **{name: ("folders", name) for name in ("report", "export")},
    **{name: ("cryptography", name) for name in ("algorithms", "sizes", "bench")},
    **{name: (name, "command") for name in ("inspect", "serve", "doctor")},
}


@seldom_collected()
def main() -> None:
    if locale.setlocale(locale.LC_CTYPE) == "C" and os.environ.get("LC_ALL") != "C.UTF-8":
        # In this locale Python and SUMO can name only ASCII files, and Python reads it at start.
        os.environ.setdefault("PYTHONIOENCODING", sys.getfilesystemencoding())
        os.environ.update(LC_ALL="C.UTF-8", PYTHONUTF8="1")
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
    tolerate_any_encoding()
    resumable = sys.argv[1:2] in (["run"], ["compare"], ["design"], ["migrate"], ["capacity"])
    advice = " Finished runs are kept; repeat the command to go on." if resumable else ""
    try:
        with interruptible(f"Interrupted.{advice}\n"):
            _dispatch()
    except (InputError, RunError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        gc.freeze()  # the process is ending, and a last collection would only delay that


def _dispatch() -> None:
    import typer

    # Runs are single-threaded, and numpy's idle thread pool slows every start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator reserves large pages, which a run's few small tables never fill.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Pydantic would search every installed package for plugins, and we use none.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    say_once = cache(say)
    warnings.showwarning = lambda message, *_, **__: say_once(f"Warning: {message}")
    app = typer.Typer(
        help="What post-quantum cryptography costs on a vehicle network.",
        epilog="Exit status: 0 done, 1 a run failed, 2 bad input, 130 interrupted.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(lambda: None)  # without one, typer would make a lone subcommand the program
    # Register only the named subcommand, as Typer takes time to build each option.
    named = [name for name in sys.argv[1:2] if name in _SUBCOMMANDS]
    for name in named or _SUBCOMMANDS:
        module, function = _SUBCOMMANDS[name]
        app.command(name)(getattr(import_module(f"pqv2x.cli.{module}"), function))
    app(prog_name="pqv2x")
