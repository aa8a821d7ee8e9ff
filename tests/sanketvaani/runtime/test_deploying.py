"""The site as separate machines run it."""

import re
import subprocess
import sys
from contextlib import ExitStack, closing

import psutil
import psycopg
import pytest
import requests
from django.db import connection

from sanketvaani.errors import InputError
from sanketvaani.runtime import postgres
from sanketvaani.runtime.public_address import get_public_host
from sanketvaani.runtime.secret_key import get_secret_key
from sanketvaani.runtime.supervisor import Supervisor
from sanketvaani.system import paths
from tests.support.sites import MANAGE, build_site_env, run_command

PUBLIC = {"SANKETVAANI_URL": "https://signs.example.org", "SANKETVAANI_SECRET_KEY": "0123456789" * 5}
PROXIED = {"Host": "signs.example.org", "X-Forwarded-Proto": "https"}


@pytest.fixture
def empty_database(db):
    with closing(connection.copy()) as other, other.cursor() as cursor:
        cursor.execute("CREATE DATABASE deployed")
        yield f"{postgres.get_url().rpartition('/')[0]}/deployed"
        cursor.execute("DROP DATABASE deployed WITH (FORCE)")


def test_web_machines_that_start_at_once_set_up_one_site_for_https(empty_database, tmp_path):
    with ExitStack() as stack:
        machines = []
        for host in "127.0.0.2", "127.0.0.3":
            env = build_site_env(tmp_path / host, DATABASE_URL=empty_database, **PUBLIC)
            command = [*MANAGE, "web", "--host", host, "--port", "0"]
            machines.append(subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True))
            stack.enter_context(machines[-1])
            stack.callback(machines[-1].terminate)
        output = "".join(machine.stdout.readline() for machine in machines for _ in range(3))
        first, second = re.findall(r"http://127\.0\.0\.[23]:\d+/", output)
        (password,) = re.findall(r"with the password (\S+)", output)
        assert [len(psutil.Process(machine.pid).children()) for machine in machines] == [1, 1]
        with psycopg.connect(empty_database) as site:
            counts = "(SELECT count(*) FROM auth_user), (SELECT count(*) FROM pages_page), count(*)"
            imports = "jobs_job WHERE task LIKE '%import_practice'"
            assert site.execute(f"SELECT {counts} FROM {imports}").fetchone() == (1, 3, 1)

        def send_request(method, url, **options):
            with requests.Session() as session:
                session.trust_env = False
                return session.request(method, url, allow_redirects=False, **options)

        assert send_request("GET", first + "sign/").headers["Location"] == "https://signs.example.org/sign/"
        form = send_request("GET", first + "accounts/login/", headers=PROXIED)
        assert form.headers["Strict-Transport-Security"] == "max-age=31536000"
        token = form.cookies.get_dict()
        options = {"headers": PROXIED | {"Origin": "https://signs.example.org"}}
        fields = {"csrfmiddlewaretoken": token["csrftoken"]}
        credentials = {"username": "admin", "password": password}
        pending = send_request(
            "POST", first + "accounts/login/", cookies=token, data=fields | credentials, **options
        )
        assert pending.headers["Location"] == "/accounts/choose-password/"
        signed_in = send_request(
            "POST",
            second + "accounts/choose-password/",
            cookies=token | pending.cookies.get_dict(),
            data=fields | dict.fromkeys(["new_password1", "new_password2"], "not in any log"),
            **options,
        )
        assert {cookie.name for cookie in signed_in.cookies if cookie.secure} == {"csrftoken", "sessionid"}
        assert (
            send_request(
                "GET", second + "sign/", headers=PROXIED, cookies=signed_in.cookies.get_dict()
            ).status_code
            == 200
        )
    assert [machine.returncode for machine in machines] == [0, 0]
    assert not list(tmp_path.rglob("secret-key"))


def test_the_public_address_leaves_no_deployment_warning(tmp_path):
    env = build_site_env(tmp_path, SANKETVAANI_URL=PUBLIC["SANKETVAANI_URL"])
    assert run_command(env, "check", "--deploy").stdout == "System check identified no issues (2 silenced).\n"


@pytest.mark.parametrize(("scope", "expected"), [("subdomains", "True False"), ("preload", "True True")])
def test_hsts_covers_subdomains_and_allows_preloading_on_request(tmp_path, scope, expected):
    code = "from sanketvaani.settings import *; print(SECURE_HSTS_INCLUDE_SUBDOMAINS, SECURE_HSTS_PRELOAD)"
    env = build_site_env(tmp_path, SANKETVAANI_HSTS=scope, **PUBLIC)
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == f"{expected}\n"


def test_machines_with_a_bucket_make_no_key_of_their_own(tmp_path):
    bucket = {f"SANKETVAANI_BUCKET{part}": "name" for part in ("", "_KEY", "_SECRET")}
    result = run_command(
        build_site_env(tmp_path, DATABASE_URL=f"postgres:///site?host={tmp_path}", **bucket), "check"
    )
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "need the same SANKETVAANI_SECRET_KEY" in line
    assert not list(tmp_path.rglob("secret-key"))


def test_a_short_key_is_refused(monkeypatch):
    monkeypatch.setenv("SANKETVAANI_SECRET_KEY", "short")
    with pytest.raises(InputError, match="needs 50 characters"):
        get_secret_key(is_directory_shared=True)


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("", None),
        ("https://Signs.Example.org:443/", ("signs.example.org", "signs.example.org")),
        ("https://example.org:8443", ("example.org", "example.org:8443")),
    ],
)
def test_the_public_address_is_read_as_a_browser_sends_it(monkeypatch, address, host):
    monkeypatch.setenv("SANKETVAANI_URL", address)
    assert get_public_host() == host


@pytest.mark.parametrize(
    "address", ["example.org", "http://example.org", "https://example.org/signs", "https://*"]
)
def test_a_bad_public_address_is_refused(monkeypatch, address):
    monkeypatch.setenv("SANKETVAANI_URL", address)
    with pytest.raises(InputError, match="must look like https://"):
        get_public_host()


@pytest.mark.parametrize(
    ("host", "port", "words"), [("0.0.0.0:80", 0, "IP address"), ("::1", 65536, "no port")]
)
def test_a_bad_address_to_listen_on_is_refused(host, port, words):
    with pytest.raises(InputError, match=words):
        Supervisor(host, port)


def test_the_documented_nginx_settings_write_no_body_to_disk():
    manual = (paths.PROJECT_ROOT / "docs/deploying.md").read_text()
    directives = dict(
        re.findall(r"^ +(\w+) (.+?);", manual.split("```nginx")[1].split("```")[0], re.MULTILINE)
    )
    expected = {
        "client_max_body_size": "20g",
        "proxy_request_buffering": "off",
        "proxy_http_version": "1.1",  # with 1.0, nginx buffers a chunked body regardless
        "proxy_max_temp_file_size": "0",
    }
    assert {name: directives.get(name) for name in expected} == expected
