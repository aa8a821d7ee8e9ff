"""Install from a wheel and from a git URL as docs/deploying.md describes, and smoke-test each site.

Run as root, it tests each install as an ordinary user too. The git URL installs the last commit.
"""

import argparse
import io
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import av
import lxml.html
import requests

from sanketvaani.engine.formats.sign_list import read_entries
from sanketvaani.runtime import environment
from sanketvaani.system import paths

SENTENCE = "Take the tablet."
GLOSSES = ["TABLET", "TAKE"]
PAGES = ["", "dictionary/", "sign/", "admin/", "admin/pages/page/", "admin/lessons/lesson/add/"]
TIMEOUT_SECONDS = 600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default="/usr/bin/python3", help="One that every user can run.")
    parser.add_argument("--user", default="nobody", help="The ordinary user, when run as root.")
    options = parser.parse_args()
    users = [pwd.getpwuid(os.geteuid()), *([pwd.getpwnam(options.user)] if paths.is_root() else [])]
    os.umask(0o022)
    with tempfile.TemporaryDirectory(prefix="sanketvaani-install-") as name:
        scratch = Path(name)
        scratch.chmod(0o755)
        signs = copy_signs(scratch / "signs")
        for kind, source in {
            "wheel": build_wheel(scratch),
            "git": f"git+{paths.PROJECT_ROOT.as_uri()}",
        }.items():
            command = install_package(options.python, scratch / kind, source)
            for user in users:
                with run_site(command, user, scratch / f"{kind}-{user.pw_name}", signs) as (url, password):
                    print(f"{kind}, as {user.pw_name}: {smoke_test_site(url, password)}", flush=True)
            shutil.rmtree(scratch / kind)


def copy_signs(directory: Path) -> Path:
    """Copy real footage of `GLOSSES` into `directory`, so that MediaPipe and OpenCV are exercised."""
    directory.mkdir()
    for entry in read_entries(environment.get_test_data_directory() / "signs" / "core.csv"):
        if entry.gloss in GLOSSES:
            shutil.copyfile(entry.path, directory / f"{entry.gloss}.mp4")
    return directory


def build_wheel(output_directory: Path) -> str:
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        str(output_directory),
    ]
    subprocess.run(build, cwd=paths.PROJECT_ROOT, check=True, stdout=sys.stderr)
    return str(next(output_directory.glob("*.whl")))


def install_package(python: str, directory: Path, source: str) -> Path:
    """Install `source` into a new virtual environment at `directory`. Return its `sanketvaani` command."""
    bare = tomllib.loads((paths.PROJECT_ROOT / "pyproject.toml").read_text())["dependency-groups"]["bare"]
    subprocess.run([python, "-m", "venv", directory], check=True)
    for arguments in [source], ["--no-deps", *bare]:
        pip = [str(directory / "bin/pip"), "install", "--quiet", "--no-compile", *arguments]
        subprocess.run(pip, cwd=directory, check=True)
    return directory / "bin/sanketvaani"


@contextmanager
def run_site(command: Path, user: pwd.struct_passwd, home: Path, signs: Path) -> Iterator[tuple[str, str]]:
    """Run the site as `user`, with no settings and a new `home`. Yield its URL and admin password."""
    home.mkdir(mode=0o700)
    os.chown(home, user.pw_uid, user.pw_gid)
    excluded_prefixes = ("SANKETVAANI_", "DJANGO_", "DATABASE_URL", "PYTHON", "XDG_", "HF_HOME")
    env = {name: value for name, value in os.environ.items() if not name.startswith(excluded_prefixes)}
    with subprocess.Popen(
        [command, "run", "--port", "0", "--signs", signs],
        cwd=home,
        env=env | {"HOME": str(home), "PATH": os.defpath},
        user=user.pw_uid,
        group=user.pw_gid,
        extra_groups=[] if paths.is_root() else None,
        stdout=subprocess.PIPE,
        text=True,
    ) as site:
        try:
            assert site.stdout
            output = "".join(site.stdout.readline() for _ in range(3))
            match = re.search(r"(http://\S+).*with the password (\S+)", output, re.DOTALL)
            assert match, f"The site did not start: {output}"
            yield match[1], match[2]
        finally:
            site.terminate()
    assert site.returncode == 0, "The site did not stop cleanly."


def smoke_test_site(url: str, password: str) -> str:
    """Sign in, fetch pages and static files, sign a sentence and decode its video. Return a summary."""
    session = requests.Session()
    session.trust_env = False
    submit_form(session, url + "accounts/login/", username="admin", password=password)
    assets = set()
    for address in PAGES:
        assets |= set(re.findall(r'(?:href|src)="(/static/[^"]+)"', fetch_url(session, url + address).text))
    assert assets, "The pages name no static file."
    for asset in assets:
        fetch_url(session, urljoin(url, asset))

    wait_until_absent(session, url + "sign/", "still being imported")
    result = submit_form(session, url + "sign/", text=SENTENCE)
    page = lxml.html.fromstring(wait_until_absent(session, result, "data-status"))
    signed = page.xpath("//button[@class='token sign']/b/text()")
    assert signed == GLOSSES, " ".join(page.text_content().split())
    with av.open(io.BytesIO(fetch_url(session, result + "video.mp4").content), "r") as video:
        frames = sum(1 for _ in video.decode(video=0))
    assert frames, "The video is empty."
    fetch_url(session, url + "health/ready")
    return f"{len(PAGES)} pages, {len(assets)} static files, {' '.join(signed)} in {frames} frames"


def fetch_url(session: requests.Session, url: str) -> requests.Response:
    response = session.get(url, allow_redirects=False, timeout=TIMEOUT_SECONDS)
    assert response.status_code == 200, f"{url} returned {response.status_code}."
    return response


def submit_form(session: requests.Session, url: str, **fields: str) -> str:
    """Post `fields` to the form at `url`, and return the URL that it redirects to."""
    fetch_url(session, url)
    fields["csrfmiddlewaretoken"] = session.cookies["csrftoken"]
    response = session.post(url, fields, allow_redirects=False, timeout=TIMEOUT_SECONDS)
    assert response.is_redirect, f"{url} rejected the form."
    return urljoin(url, response.headers["Location"])


def wait_until_absent(session: requests.Session, url: str, marker: str) -> str:
    """Poll `url` until its HTML no longer contains `marker`, and return that HTML."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while marker in (text := fetch_url(session, url).text):
        assert time.monotonic() < deadline, f"{url} still contains {marker!r}."
        time.sleep(1)
    return text


if __name__ == "__main__":
    main()
