import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from commands import luigi_error

from clausewise import ClausewiseError
from pipelines.formats.download import download

BODY = b"hello\n"
SHA256 = f"sha256:{hashlib.sha256(BODY).hexdigest()}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if "absent" in self.path else 200)
        self.send_header("Content-Length", str(len(BODY) + 100 * ("broken" in self.path)))
        self.end_headers()
        self.wfile.write(BODY)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.mark.parametrize("checksum", [SHA256, "git:ce013625030ba8dba906f756967f9e9ca394464a"])
def test_a_download_shows_progress_and_passes_its_checksum(server, tmp_path, capsys, checksum):
    assert download(f"{server}/data.zip", checksum, tmp_path, "--data").read_bytes() == BODY
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "message"), [("broken", "broke off at 6 of 106 bytes"), ("absent", "404")])
def test_a_failed_download_leaves_nothing(server, tmp_path, name, message):
    with pytest.raises(ClausewiseError, match=f"{message}.*--data PATH"):
        download(f"{server}/{name}", SHA256, tmp_path, "--data")
    assert not list(tmp_path.iterdir())


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [b"<html>Sign in</html>", b"", zipped(), zipped(a="rows")[:-9], zipped(a="rows").replace(b"rows", b"rowz")],
    ids=["error page", "no bytes", "no members", "cut off", "damaged member"],
)
def test_a_zip_with_no_checksum_is_kept_only_if_it_is_usable(tmp_path, content):
    remote, folder = tmp_path / "scone.zip", tmp_path / "downloads"
    remote.write_bytes(content)
    with pytest.raises(ClausewiseError, match=r"usable zip.*--data PATH"):
        download(remote.as_uri(), "", folder, "--data")
    assert not list(folder.iterdir())
    remote.write_bytes(zipped(a="rows"))
    assert download(remote.as_uri(), "", folder, "--data").read_bytes() == remote.read_bytes()


@pytest.mark.parametrize(
    ("task", "option", "value", "hashes"),
    [
        ("IngestSharc", "--data", "sharc", (SHA256, "72dca3f4")),
        ("TrainSegmenter", "--edu-corpus", "gum", ("ce0136", "615236")),
    ],
)
def test_a_mismatch_names_both_hashes_and_the_way_round(server, tmp_path, task, option, value, hashes):
    message = luigi_error(task, tmp_path, option, value, env={"CLAUSEWISE_MIRROR": server})
    assert all(part in message for part in (*hashes, f"{option} PATH"))
