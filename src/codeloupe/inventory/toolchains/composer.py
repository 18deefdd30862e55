"""composer.json and its lock, and the usual commands of Laravel and PHPUnit."""

from collections.abc import Iterator

from codeloupe.inventory.formats.files import Files, folder_of
from codeloupe.inventory.model import Dependency
from codeloupe.inventory.toolchains.common import Task, dependency, script, usual_check
from codeloupe.inventory.toolchains.purposes import Purpose

_MANIFEST = r"composer\.json"
_SECTIONS = {"require": "packages", "require-dev": "packages-dev"}


def tasks(files: Files) -> Iterator[Task]:
    for path in files.named(_MANIFEST):
        manifest = files.tree(path)
        yield Task("composer install", Purpose.INSTALL, path, manifest["require"].line or 1)
        for entry in manifest["scripts"]:
            if not entry.key.startswith(("pre-", "post-", "auto-")):
                yield script("composer run", path, entry, "\n".join(entry.texts))
        laravel = manifest["require"]["laravel/framework"]
        if laravel and f"{folder_of(path)}bootstrap/app.php" in files:
            yield Task("php artisan serve", Purpose.RUN, path, laravel.line)
            yield Task("php artisan migrate", Purpose.MIGRATE, path, laravel.line)
    for path in files.named(r"phpunit\.xml(?:\.dist)?"):
        yield usual_check("vendor/bin/phpunit", Purpose.TEST, path)


def dependencies(files: Files) -> Iterator[Dependency]:
    for path in files.named(_MANIFEST):
        lists = (files.json_value(f"{folder_of(path)}composer.lock", k) for k in _SECTIONS.values())
        locked = {
            str(package.get("name")): package.get("version")
            for listed in lists
            if isinstance(listed, list)
            for package in listed
            if isinstance(package, dict)
        }
        for section in files.tree(path).all(*_SECTIONS):
            for entry in (entry for entry in section if "/" in entry.key):  # not PHP or extensions
                version, is_dev = locked.get(entry.key.lower()), section.key == "require-dev"
                yield dependency(
                    "Composer", path, entry.line, entry.key, entry.text, version, is_dev
                )
