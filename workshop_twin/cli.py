"""The ``workshop-twin`` command."""

import gc
import os
import sys

from django.conf import settings
from django.core.management import execute_from_command_line

from workshop_twin.logs import LOGGING
from workshop_twin.supervisor import exit_with_supervisor

# These open no database, so they start without the apps.
STANDALONE_COMMANDS = {
    "adapt",
    "detect",
    "download_models",
    "edge",
    "inspect",
    "mend_labels",
    "recognise",
    "replay",
    "serve",
    "simulate",
    "train",
}
CELERY_COMMANDS = {"beat", "check_workers", "worker"}

USAGE = """\
usage: workshop-twin COMMAND [options]

Run the twin
  serve             Everything on one machine; try `serve --demo`
  web, engine       A plant's pages and its engines, as many as needed, on PostgreSQL and Redis
  edge              Watch cameras for a server on another machine
  worker, beat      Celery's processes, for training and other background jobs; `serve` runs them
  check_workers     Fail unless the workers are running, for health checks

Manage it
  migrate           Bring the database up to date; `serve`, `web` and `engine` do so as they start
  import_workshop   Add or update a workshop from its file
  export_workshop   Print a workshop's file
  create_token      Print a new API token
  reset_password    Print a one-time link that sets a user's password
  backup            Copy the database, media and models, while the twin runs
  restore           Fill an empty twin from a backup, on SQLite or PostgreSQL
  archive_pictures  Move old inspection pictures to another folder or disk
  download_models   Gather every downloaded model into a folder, for a site with no network

Work on recordings
  detect            Find the people in a video or a folder of images
  inspect           Judge pictures of surfaces: pass, fail or review
  recognise         Find the actions in videos, with a model from `train actions`
  replay            Run the engine over recorded observations
  simulate          Make a simulated recording of a workshop, with its truth
  adapt             Fit the person detector to unlabelled footage
  train             Train a model
  mend_labels       Let the teacher model add the people that a data set's labels miss

`workshop-twin COMMAND --help` lists a command's options."""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(USAGE)
        return
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads: its idle threads spin, for no gain here
    exit_with_supervisor()
    if arguments[0] in STANDALONE_COMMANDS:
        settings.configure(INSTALLED_APPS=["workshop_twin"], USE_I18N=False, TIME_ZONE=None, LOGGING=LOGGING)
    elif arguments[0] in CELERY_COMMANDS:
        os.environ["DJANGO_SETTINGS_MODULE"] = "workshop_twin.worker_settings"
    else:
        os.environ["DJANGO_SETTINGS_MODULE"] = "workshop_twin.settings"
        gc.set_threshold(1_000_000)  # collecting as the libraries load would be a third of the time to start
    execute_from_command_line(["workshop-twin", *arguments])
