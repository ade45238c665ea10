"""The web app without a browser."""

from pathlib import Path

from shluk import Settings
from shluk.web.app import create_app


def client_of(path, token="", settings=None):
    app = create_app(Path(path), settings or Settings(), token)
    client = app.test_client()
    client.environ_base["HTTP_X_FORM_TOKEN"] = app.config["FORM_TOKEN"]
    return client


def finished(client):
    """The notices of the background task, once it has ended."""
    client.application.config["JOBS"].wait(60)
    return client.get("/api/job").json["notices"]
