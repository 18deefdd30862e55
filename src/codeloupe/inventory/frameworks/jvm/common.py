"""What the readers of the JVM's frameworks share."""

from codeloupe.inventory.code.project import File, Project


def application_files(project: Project, *mentioning: str) -> list[File]:
    files = project.files("jvm", *mentioning) if mentioning else []
    return [file for file in files if not file.is_test]
