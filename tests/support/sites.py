"""Run the real commands, with a separate data directory for each site."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from sanketvaani.system import paths
from tests.support.run_cache import build_directory_once

MANAGE = [sys.executable, str(paths.PROJECT_ROOT / "manage.py")]
LIGHT_SITE_ENV = {"DJANGO_SETTINGS_MODULE": "tests.apps.jobs.site_settings"}


@dataclass
class Site:
    url: str  # ends with a slash
    password: str | None  # the administrator's, at a first start
    env: dict
    process: subprocess.Popen
    lines: list  # what `run` printed
    username: str = "admin"


def build_site_env(data_directory, **variables):
    """Return a site's environment, with test data and recognition off so that `run` starts no long job."""
    site_variables = {
        "SANKETVAANI_DATA": str(data_directory),
        "SANKETVAANI_TEST_DATA": str(data_directory / "none"),
    }
    return os.environ | site_variables | {"SANKETVAANI_READING": "off"} | variables


def copy_migrated_database(data_directory):
    """Give `data_directory` an empty, migrated database, and return it. Migrating takes several seconds."""
    template = build_directory_once("migrated-site", _create_migrated_site)
    (data_directory / ".state").mkdir(0o700, parents=True, exist_ok=True)
    shutil.copytree(template / ".state/database", data_directory / ".state/database")
    return data_directory


def _create_migrated_site(data_directory):
    result = run_command(build_site_env(data_directory), "migrate", "--skip-checks")
    assert result.returncode == 0, result.stderr
    # Autovacuum cannot see a test's uncommitted rows. Its statistics would say that every table is empty, and
    # a plan that is based on them can take minutes.
    with (data_directory / ".state/database/postgresql.auto.conf").open("a") as options:
        options.write("autovacuum = off\nfsync = off\n")


def run_command(env, *arguments):
    """Run `manage.py` with `arguments` in `env`, and return the completed process."""
    return subprocess.run(
        [*MANAGE, *map(str, arguments)], env=env, capture_output=True, text=True, timeout=600
    )


@contextmanager
def run_site(env, *arguments):
    """Start `manage.py run` on a free port, yield its `Site`, and stop it afterwards."""
    command = [*MANAGE, "run", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            lines = [process.stdout.readline() for _ in range(3)]
            assert all(lines), f"`run` ended after printing {lines}"
            password = re.search(r"with the password (\S+)", lines[1])
            yield Site(re.search(r"http://\S+", lines[0])[0], password and password[1], env, process, lines)
        finally:
            process.terminate()


def wait_until(condition, timeout=60):
    """Poll `condition` until it is truthy, and return its value. Fail after `timeout` seconds."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {timeout} s"
        time.sleep(0.05)
    return value


def list_site_processes(env):
    """Return every live process of the site, including its database server."""
    data = env["SANKETVAANI_DATA"]
    return [
        process
        for process in psutil.process_iter(["environ", "cwd", "status"])
        if process.info["status"] != psutil.STATUS_ZOMBIE
        and process.pid != os.getpid()
        and (
            (process.info["environ"] or {}).get("SANKETVAANI_DATA") == data
            or (process.info["cwd"] or "").startswith(f"{data}/")
        )
    ]


def sign_in(browser, site, username=None, password=None):
    """Return a new browser page that is signed in, as the administrator by default."""
    page = browser.new_page()
    page.goto(site.url + "accounts/login/")
    page.get_by_label("Username").fill(username or site.username)
    page.get_by_label("Password").fill(password or site.password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda url: "login" not in url)
    return page
