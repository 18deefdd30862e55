"""Libraries that define endpoints or tables and are not read, so that the lists say so."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Framework
from codeloupe.inventory.model import Gap, Kind

_PACKAGES = {
    Kind.ENDPOINT: (
        *("@hapi/hapi", "hapi", "restify", "polka", "elysia", "h3", "@adonisjs/core", "sails"),
        *("@loopback/rest", "@feathersjs/feathers", "routing-controllers", "tsoa", "@tsed/common"),
        *("inversify-express-utils", "@trpc/server", "@sveltejs/kit", "@remix-run/node"),
        *("@nestjs/graphql", "@apollo/server", "apollo-server", "apollo-server-express"),
        *("express-graphql", "graphql-http", "graphql-yoga", "type-graphql", "mercurius"),
    ),
    Kind.TABLE: ("@mikro-orm/core", "kysely", "@typegoose/typegoose", "@adonisjs/lucid"),
}


def read(project: Project) -> Iterator[Gap]:
    for kind, packages in _PACKAGES.items():
        for package in packages:
            for file in [each for each in project.importing(package) if not each.is_test][:1]:
                line = file.text.count("\n", 0, max(file.text.find(package), 0)) + 1
                reason = f"What `{package}` defines is not read."
                yield Gap(kind=kind, reason=reason, path=file.path, line=line)


FRAMEWORK = Framework("JavaScript", [Kind.ENDPOINT, Kind.TABLE], read)
