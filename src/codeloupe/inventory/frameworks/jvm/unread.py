"""Frameworks of the JVM that have no reader, and so leave a list that is not whole."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Framework
from codeloupe.inventory.model import Gap, Kind

_UNREAD: dict[Kind, dict[str, tuple[str, ...]]] = {
    Kind.ENDPOINT: {
        "Micronaut": ("io.micronaut.http.annotation",),
        "Ktor": ("io.ktor.server.routing", "io.ktor.routing"),
        "Javalin": ("io.javalin",),
        "Vert.x": ("io.vertx.ext.web.Router",),
        "Spark": ("spark.Spark",),
        "Struts": ("org.apache.struts", "org.apache.struts2"),
        "Play": ("play.mvc",),
        "http4k": ("org.http4k.routing",),
        "Spring Data REST": ("org.springframework.data.rest.core.annotation",),
    },
    Kind.TABLE: {"Exposed": ("org.jetbrains.exposed",), "Room": ("androidx.room",)},
    Kind.REQUEST: {
        "Ktor's client": ("io.ktor.client.request",),
        "Apache HttpClient": ("org.apache.http.client.methods", "org.apache.hc.client5"),
    },
}


def read(project: Project) -> Iterator[Gap]:
    for kind, frameworks in _UNREAD.items():
        for name, packages in frameworks.items():
            if using := [file for file in project.importing(*packages) if not file.is_test]:
                yield Gap(kind=kind, reason=f"{name} is not read.", path=using[0].path)


FRAMEWORK = Framework("Java", list(_UNREAD), read)
