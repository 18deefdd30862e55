"""The packages that a project asks for itself. What they need in turn is not listed."""

from collections.abc import Iterator
from dataclasses import replace

from codeloupe.inventory.assembly.places import context_of
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.model import Context, Gap, Kind
from codeloupe.inventory.toolchains import all_dependencies

_NOT_READ = (
    r"build\.sbt|Package\.swift|Podfile|mix\.exs|pubspec\.yaml|deno\.jsonc?|.+\.gemspec|.+\.cabal"
    r"|conanfile\.\w+|vcpkg\.json|project\.clj|deps\.edn"
)


def read(project: Project) -> Iterator[Finding]:
    files = Files(project.texts)
    for each in all_dependencies(files):
        is_test = context_of(each.path) is Context.TEST
        yield replace(each, context=Context.TEST) if is_test else each
    for path in files.named(_NOT_READ):
        yield Gap(kind=Kind.DEPENDENCY, reason="This kind of manifest is not read.", path=path)
    yield from files.gaps(Kind.DEPENDENCY)


FRAMEWORK = Framework("manifests", [Kind.DEPENDENCY], read)
