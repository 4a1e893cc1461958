"""As much of an editor as it takes to drive pathverify-clangd over LSP."""

import json
import queue
import subprocess
import threading
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PATIENCE_IN_SECONDS = 120
ERROR, WARNING = 1, 2


def place(located: Json) -> tuple[int, int]:
    """The line and column of a diagnostic or a location, counted from 1."""
    start = located["range"]["start"]
    return start["line"] + 1, start["character"] + 1


def notes(diagnostic: Json) -> list[tuple[str, int, str]]:
    """The file name, line and text of each note."""
    return [
        (note["location"]["uri"].rsplit("/", 1)[1], place(note["location"])[0], note["message"])
        for note in diagnostic["relatedInformation"]
    ]


class Editor:
    def __init__(
        self,
        folder: Path,
        *arguments: str,
        server: Path,
        environment: dict[str, str] | None = None,
    ) -> None:
        self.folder = folder
        self.versions: dict[str, int] = {}
        self.published: list[Json] = []
        self.inbox: queue.Queue[Json | None] = queue.Queue()
        self.process = subprocess.Popen(
            [str(server), "--log=error", "--pch-storage=memory", *arguments],
            cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        )
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()
        capabilities = {"textDocument": {"publishDiagnostics": {"relatedInformation": True}}}
        self.request("initialize", {"rootUri": folder.as_uri(), "capabilities": capabilities})
        self.send(method="initialized", params={})

    def read(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self.inbox.put(None)

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Json:
        message = self.inbox.get(timeout=PATIENCE_IN_SECONDS)
        assert message is not None, "the server has died"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published.append(message["params"])
        return message

    def request(self, method: str, params: Json | None) -> Any:
        self.send(id=method, method=method, params=params)
        while (message := self.receive()).get("id") != method:
            pass
        return message["result"]

    def uri(self, name: str) -> str:
        return (self.folder / name).as_uri()

    def type(self, name: str, text: str) -> None:
        """Opens the file or replaces its text. Nothing is saved."""
        version = self.versions[name] = self.versions.get(name, 0) + 1
        document: Json = {"uri": self.uri(name), "version": version}
        if version == 1:
            language = "c" if name.endswith(".c") else "cpp"
            opened = {**document, "languageId": language, "text": text}
            self.send(method="textDocument/didOpen", params={"textDocument": opened})
        else:
            change = {"textDocument": document, "contentChanges": [{"text": text}], "wantDiagnostics": True}
            self.send(method="textDocument/didChange", params=change)

    def diagnostics(self, name: str) -> list[Json]:
        """The next list that the server publishes for the latest text."""
        while True:
            for update in self.published:
                if (update["uri"], update.get("version")) == (self.uri(name), self.versions[name]):
                    self.published.remove(update)
                    return list(update["diagnostics"])
            self.receive()

    def check(self, name: str, text: str) -> list[Json]:
        self.type(name, text)
        return self.diagnostics(name)

    def quit(self) -> None:
        with self.process:
            try:
                self.request("shutdown", None)
                self.send(method="exit")
                assert self.process.wait(PATIENCE_IN_SECONDS) == 0
            finally:
                self.process.kill()
                self.reader.join()
