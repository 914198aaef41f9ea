import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from http.client import HTTPConnection

import pytest
from kombu import Connection

from leaderboard.config import environment, web_server
from tests.services import free_port, wait_for
from tests.services.processes import program


@pytest.mark.parametrize(
    ("proxies", "hops", "schemes", "seen"),
    [
        (1, "::ffff:192.0.2.7", "https", "192.0.2.7 https"),
        (1, "198.51.100.1, 192.0.2.7:4711", "https, http", "192.0.2.7 http"),
        (2, "198.51.100.1, 192.0.2.7, 192.0.2.8", "https, https", "192.0.2.7 https"),
        (2, "[2001:db8::1]:4711, 192.0.2.8", "https, http", "2001:db8::1 https"),
        (1, "2001:db8::1", "https", "2001:db8::1 https"),
        (1, "unknown", "https", "127.0.0.1 https"),
        (1, "[broken", "https", "127.0.0.1 https"),
        (0, "192.0.2.7", "https", "127.0.0.1 http"),
    ],
)
def test_the_client_is_read_from_headers_as_proxies_write_them(
    settings, monkeypatch, proxies, hops, schemes, seen
):
    settings.PROXIES, requests = proxies, []

    def application(environ, start_response):
        requests.append(f"{environ['REMOTE_ADDR']} {environ['wsgi.url_scheme']}")
        start_response("204 No Content", [])
        return []

    monkeypatch.setattr(web_server, "application", application)
    port = free_port()
    server, client = web_server.create("127.0.0.1", port), HTTPConnection("127.0.0.1", port)
    try:
        client.request("GET", "/", headers={"X-Forwarded-For": hops, "X-Forwarded-Proto": schemes})
        wait_for(
            lambda: server.asyncore.loop(timeout=0.05, map=server._map, count=1) or requests, "the request"
        )
    finally:
        client.close()
        server.task_dispatcher.shutdown()
        server.asyncore.close_all(server._map)
    assert requests == [seen]


@pytest.mark.parametrize(
    ("name", "trusted", "is_told"),
    [("IP:127.0.0.1", False, False), ("DNS:other.example", True, False), ("IP:127.0.0.1", True, True)],
)
def test_redis_is_told_the_password_only_with_a_trusted_certificate_of_its_name(
    tmp_path, name, trusted, is_told
):
    key, certificate, heard = tmp_path / "key", tmp_path / "certificate", []
    flags = [
        "req",
        "-x509",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-subj",
        "/CN=mock",
        "-addext",
    ]
    command = [program("openssl"), *flags, f"subjectAltName={name}", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)

        def serve():
            with suppress(OSError), context.wrap_socket(listener.accept()[0], server_side=True) as peer:
                heard.append(peer.recv(1000))

        mock = threading.Thread(target=serve)
        mock.start()
        query = f"?ssl_ca_certs={certificate}" if trusted else ""
        url = environment.verifying(f"rediss://:s3cret@127.0.0.1:{listener.getsockname()[1]}/0{query}")
        options = {"socket_timeout": 1, "socket_connect_timeout": 1}
        with Connection(url, transport_options=options) as broker, pytest.raises(Exception) as failure:
            broker.ensure_connection(max_retries=0)
        mock.join()
    assert (b"s3cret" in b"".join(heard)) == is_told
    assert ("CERTIFICATE_VERIFY_FAILED" in str(failure.value)) != is_told


def test_s3_is_not_told_that_a_text_is_gzip_encoded(monkeypatch, tmp_path):
    s3 = pytest.importorskip("storages.backends.s3")
    monkeypatch.setenv("COREFBOARD_S3_BUCKET", "bucket")
    storage = s3.S3Storage(**environment.file_storage(tmp_path)["OPTIONS"])
    assert storage._get_write_parameters("texts/00/00.gz") == {"ContentType": "application/octet-stream"}
