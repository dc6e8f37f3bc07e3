"""Luigi's settings for a command-line tool. Whatever the user has configured stays."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from types import FrameType

from luigi.configuration import get_config

from pipelines.engine.failures import is_unexplained


def configure_luigi(defaults: dict[str, dict[str, str]]) -> None:
    config = get_config()
    scheduler_keys = ("scheduler_host", "scheduler_url", "scheduler_port")
    has_scheduler = any(
        config.has_option("core", spelling)
        for key in scheduler_keys
        for spelling in (key, f"default_{key}", f"default_{key}".replace("_", "-"))
    ) or any(
        argument.startswith(tuple(f"--{key.replace('_', '-')}" for key in scheduler_keys)) for argument in sys.argv
    )
    for section, values in defaults.items():
        for key, value in values.items():
            if not config.has_option(section, key) and not (key == "local_scheduler" and has_scheduler):
                config.set(section, key, value)
    _keep_output_plain()


def set_up_worker() -> None:
    """With --workers, each stage is a child process. One that is spawned, as on macOS, inherits no set-up."""
    if parent := multiprocessing.parent_process():
        _keep_output_plain()

        def exit_with_parent() -> None:  # `kill -9` of the command would otherwise leave it running.
            parent.join()
            os._exit(1)

        threading.Thread(target=exit_with_parent, daemon=True).start()


def _keep_output_plain() -> None:
    logging.getLogger("luigi-interface").addFilter(is_unexplained)
    if "--module" in sys.argv:  # The luigi command, not a program that imports us.
        signal.signal(signal.SIGINT, _interrupt)


def _interrupt(number: int, frame: FrameType | None) -> None:
    # Every stage survives a kill, so there is nothing to unwind, and Beam's threads would hold up the exit.
    if multiprocessing.parent_process() is None:
        os.write(2, b"\nInterrupted. Run the same command again to go on from here.\n")
    os._exit(130)
