"""The web app without a browser."""

from shluk import Library
from shluk.web.app import create_app


def client_of(path, token="", settings=None):
    with Library(path, settings) as library:
        app = create_app(library, token, any_host=bool(token))
    client = app.test_client()
    client.environ_base["HTTP_X_FORM_TOKEN"] = app.config["FORM_TOKEN"]
    return client


def finished(client):
    """The notices of the background task, once it has ended."""
    client.application.config["JOBS"].wait(60)
    return client.get("/api/job").json["notices"]
