"""Enough of W&B's server, on loopback, for runs, artifacts and reports."""

import base64
import gzip
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ENTITY = "lab"


class WandbServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.runs, self.history, self.views, self.tokens, self.files = {}, {}, {}, {}, {}
        self.artifacts, self.received = [], b""
        self.project_access = "PRIVATE"
        self.hanging = threading.Event()
        self._closing = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self):
        self._closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # a client that was killed

    def answer(self, operation, variables):
        handler = getattr(self, f"on_{operation}", None)
        if handler is None:
            print("UNHANDLED", operation, variables)
        return handler(variables) if handler else {}

    def on_Viewer(self, variables):
        user = {
            "id": "1",
            "entity": ENTITY,
            "username": ENTITY,
            "name": ENTITY,
            "email": "",
            "admin": False,
        }
        return {
            "viewer": user
            | {"flags": "{}", "deletedAt": None, "teams": {"edges": []}, "apiKeys": {"edges": []}}
        }

    on_GetViewer = on_GetDefaultEntity = on_Viewer

    def on_RunResumeStatus(self, variables):
        name = variables["name"]
        rows = self.history.get(name, [])
        bucket = name in self.runs and {
            "id": name,
            "name": name,
            "config": self.runs[name].get("config", "{}"),
            "historyLineCount": len(rows),
            "historyTail": json.dumps([json.dumps(row) for row in rows[-1:]]),
            "eventsLineCount": 0,
            "eventsTail": "[]",
            "logLineCount": 0,
            "summaryMetrics": "{}",
            "wandbConfig": '{"t": 1}',
            "tags": [],
        }
        return {
            "model": {
                "id": "1",
                "name": "rlframe",
                "entity": {"id": "1", "name": ENTITY},
                "bucket": bucket or None,
            }
        }

    def on_UpsertBucket(self, variables):
        name = variables.get("name") or variables["id"]
        run = self.runs.setdefault(name, {})
        run.update({key: value for key, value in variables.items() if value is not None})
        project = {"id": "1", "name": run["project"], "entity": {"id": "1", "name": ENTITY}}
        bucket = {
            "id": name,
            "name": name,
            "displayName": run.get("displayName"),
            "project": project,
        }
        return {
            "upsertBucket": {
                "bucket": bucket | {"historyLineCount": len(self.history.get(name, []))},
                "inserted": True,
            }
        }

    def on_CreateRunFiles(self, variables):
        files = [
            {"name": name, "uploadUrl": f"{self.url}/upload/{variables['run']}/{name}"}
            for name in variables["files"]
        ]
        return {"createRunFiles": {"runID": variables["run"], "uploadHeaders": [], "files": files}}

    def on_CreateArtifact(self, variables):
        self.artifacts.append(variables["input"])
        return {
            "createArtifact": {
                "artifact": {
                    "id": "a",
                    "state": "PENDING",
                    "artifactSequence": {"latestArtifact": None},
                }
            }
        }

    def on_CreateArtifactManifest(self, variables):
        file = {"id": "m", "uploadUrl": f"{self.url}/upload/manifest", "uploadHeaders": []}
        return {"createArtifactManifest": {"artifactManifest": {"id": "m", "file": file}}}

    def on_CreateArtifactFiles(self, variables):
        nodes = [
            {
                "uploadUrl": f"{self.url}/upload/artifact/{file['name']}",
                "uploadHeaders": [],
                "artifact": {"id": "a"},
            }
            for file in variables["input"]["artifactFiles"]
        ]
        return {"createArtifactFiles": {"files": {"edges": [{"node": node} for node in nodes]}}}

    def on_ArtifactType(self, variables):
        return {"project": {"artifact": None}}

    def on_ServerFeaturesQuery(self, variables):
        return {"serverInfo": {"features": []}}

    def on_CommitArtifact(self, variables):
        return {"commitArtifact": {"artifact": {"id": "a", "digest": "d"}}}

    def on_ProjectAccess(self, variables):
        return {"project": {"id": "1", "internalId": "1", "access": self.project_access}}

    on_ProjectInternalId = on_ProjectAccess

    def on_GetProjects(self, variables):
        return {
            "models": {
                "pageInfo": {"__typename": "PageInfo", "endCursor": None, "hasNextPage": False},
                "edges": [],
            }
        }

    def on_CreateProject(self, variables):
        return {"result": {"project": {"name": "rlframe"}, "model": {"name": "rlframe"}}}

    def on_upsertView(self, variables):
        identity = (
            variables["id"] or base64.b64encode(f"View:{len(self.views) + 1000}".encode()).decode()
        )
        project = {"id": "1", "name": variables["projectName"], "entityName": ENTITY}
        self.views[identity] = variables | {"id": identity, "project": project}
        return {"upsertView": {"view": self.views[identity], "inserted": True}}

    def on_SpecificReport(self, variables):
        return {"view": self.views.get(variables["reportId"])}

    def on_ViewAccessTokens(self, variables):
        return {"view": {"accessTokens": self.tokens.get(variables["reportId"], [])}}

    def on_createAccessToken(self, variables):
        projects = [
            {"entityName": each["entityName"], "name": each["projectName"]}
            for each in variables["projects"]
        ]
        token = {"token": "public-token", "type": "PUBLIC", "revokedAt": None, "projects": projects}
        self.tokens[variables["viewId"]] = [token]
        return {"createAccessToken": {"accessToken": token}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self._body()
        if server.hanging.is_set():
            server._closing.wait()
            return
        request = json.loads(body)
        if self.path.endswith("/file_stream"):
            if stream := request.get("files", {}).get("wandb-history.jsonl"):
                server.history.setdefault(self.path.split("/")[-2], []).extend(
                    map(json.loads, stream["content"])
                )
            self._reply({})
        else:
            operation = re.search(r"(?:query|mutation)\s+(\w+)", request["query"])[1]
            self._reply({"data": server.answer(operation, request.get("variables") or {})})

    def do_PUT(self):
        self.server.files[self.path.removeprefix("/upload/")] = self._body()
        self._reply({})

    def log_message(self, *arguments):
        pass

    def _body(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body
        self.server.received += body
        return body

    def _reply(self, content):
        body = json.dumps(content).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
