"""Throw-away PostgreSQL, Redis and S3 servers."""

import json
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Self

import psycopg
import redis

from tests.services.processes import Missing, Process, free_port, program


class Server:
    process: Process

    def __init__(self) -> None:
        self.port = free_port()
        self.password = secrets.token_hex(16)

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="corefboard-server-"))
        try:
            self.process = self._launch()
            self.process.wait_until(self._answers)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        if hasattr(self, "process"):
            self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def stop(self) -> None:
        """Without warning, as in a crash."""
        self.process.kill()

    def start(self) -> None:
        self.process.start()
        self.process.wait_until(self._answers)

    def _launch(self) -> Process:
        raise NotImplementedError

    def _answers(self) -> bool:
        raise NotImplementedError


class Postgres(Server):
    def url(self, database: str = "postgres") -> str:
        return f"postgres://corefboard:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, *, like: str = "template1") -> str:
        """The URL of a new database: empty, or a copy of the one at the URL `like`."""
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2]}")
        return self.url(name)

    def stop(self) -> None:
        # Its children leave the process group, and only the server itself can end them.
        self.process.stop(signal.SIGQUIT)

    def _launch(self) -> Process:
        folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        initdb = Path(program("initdb", *folders)).resolve()
        options: dict[str, Any] = {"cwd": self.folder}
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        flags = "-D data -U corefboard --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        subprocess.run([initdb, *flags.split()], check=True, stdout=subprocess.DEVNULL, **options)
        flags = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync=off"
        return Process([initdb.with_name("postgres"), *flags.split()], self.folder / "log", **options)

    def _answers(self) -> bool:
        try:
            psycopg.connect(self.url(), connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Server):
    @property
    def url(self) -> str:
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def client(self) -> redis.Redis:
        client: redis.Redis = redis.Redis.from_url(self.url, socket_timeout=30)
        return client

    def _launch(self) -> Process:
        flags = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password]
        return Process([program("redis-server"), *flags, "--save", ""], self.folder / "log", cwd=self.folder)

    def _answers(self) -> bool:
        try:
            with self.client() as client:
                return bool(client.ping())
        except redis.RedisError:
            return False


class S3(Server):
    """SeaweedFS."""

    def __init__(self) -> None:
        super().__init__()
        parts = ("master", "volume", "filer")
        self._http = {part: free_port() for part in parts}
        self._grpc = {part: free_port() for part in (*parts, "s3")}

    def stop(self) -> None:
        super().stop()
        # No flag moves these.
        for part, port in self._grpc.items():
            Path(f"/tmp/seaweedfs-{part}-grpc-{port}.sock").unlink(missing_ok=True)

    def new_bucket(self) -> dict[str, str]:
        """The variables that point a site at a new bucket."""
        bucket = f"site-{secrets.token_hex(4)}"
        self.client().create_bucket(Bucket=bucket)
        return {
            "COREFBOARD_S3_BUCKET": bucket,
            "COREFBOARD_S3_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "corefboard",
            "AWS_SECRET_ACCESS_KEY": self.password,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def client(self) -> Any:
        try:
            import boto3
            from botocore.config import Config
        except ImportError:
            raise Missing("the package's s3 extra is not installed") from None
        return boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self.port}",
            aws_access_key_id="corefboard",
            aws_secret_access_key=self.password,
            region_name="us-east-1",
            config=Config(proxies={}, defaults_mode="legacy", retries={"total_max_attempts": 1}),
        )

    def _launch(self) -> Process:
        key = {"accessKey": "corefboard", "secretKey": self.password}
        identity = {"name": "site", "credentials": [key], "actions": ["Admin", "Read", "Write", "List"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        flags = [
            *("-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *("-master.volumeSizeLimitMB=64", "-volume.max=200", "-volume.minFreeSpace=0"),
            *("-s3", "-s3.config=s3.json", "-s3.ip.bind=127.0.0.1", f"-s3.port={self.port}"),
            *("-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"),
            *(f"-{part}.port={port}" for part, port in self._http.items()),
            *(f"-{part}.port.grpc={port}" for part, port in self._grpc.items()),
        ]
        return Process([program("weed"), "server", *flags], self.folder / "log", cwd=self.folder, env={})

    def _answers(self) -> bool:
        client = self.client()
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="probe")
            client.put_object(Bucket="probe", Key="probe", Body=b"probe" * 1000)
        except (BotoCoreError, ClientError):
            return False
        return True
