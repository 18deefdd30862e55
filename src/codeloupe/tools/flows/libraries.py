"""Which library a call goes into, and whether it does work that a reader would want to see."""

import re
import sys

from codeloupe.inventory.code.nodes import Code
from codeloupe.languages.dialect import Shape, words

_MAX_HOPS = 12

_STANDARD_WORK = words(
    "smtplib subprocess hashlib hmac secrets socket shutil sqlite3 ftplib imaplib urllib.request "
    "http.client os.system os.remove os.rename os.makedirs "
    "fs crypto child_process net.http.ListenAndServe net.http.Client "
    "java.net.http java.nio.file.Files java.security java.sql javax.crypto javax.mail "
    "net.smtp os.exec database.sql std.fs std.process std.net"
)
"""The parts of standard libraries that reach outside the process, or do cryptography."""
_SMALL_CHANGE = sys.stdlib_module_names | words(
    # Standard libraries
    "java javax kotlin scala System std core path url util events buffer stream assert "
    "fmt strings strconv errors context sort sync bytes encoding slices maps regexp net http https "
    # Logging
    "loguru structlog winston pino debug log log4js org.slf4j org.apache.logging "
    "org.apache.commons go.uber.org.zap github.com.sirupsen tracing "
    # The request and the response
    "fastapi starlette flask flask_babel flask_wtf flask_login wtforms "
    "werkzeug.exceptions werkzeug.utils "
    "django.http django.urls django.utils django.shortcuts django.conf django.contrib.messages "
    "rest_framework.response express koa fastify hono next @nestjs.common @nestjs.config "
    "org.springframework.ui org.springframework.validation org.springframework.web.servlet "
    "org.springframework.http org.springframework.util org.springframework.data.domain "
    "jakarta.servlet jakarta.ws github.com.gin-gonic github.com.labstack github.com.go-chi "
    "axum actix_web Illuminate.Http Illuminate.Foundation.Http Illuminate.Support.Arr "
    "Illuminate.Support.Str Illuminate.Support.Collection Illuminate.Support.Facades.Log "
    # Values, and the drawing of pages
    "pydantic typing_extensions lodash ramda dayjs moment date-fns clsx zod rxjs react react-dom "
    "react-hook-form react-router react-router-dom @tanstack vue svelte @angular "
    "@hookform sonner react-hot-toast react-toastify @mui @chakra-ui @radix-ui antd"
)
_BUILDS_QUERIES = words(
    "sqlalchemy sqlmodel flask_sqlalchemy django.db typeorm drizzle-orm Illuminate.Database"
)
_RUNS_QUERIES = words("commit rollback flush")
_ACCESSOR = re.compile(r"(?:[gG]et|[sS]et|[iI]s|[hH]as|[tT]o|[wW]ith|use)(?:[A-Z]|_[a-z])\w*")
_LOGGER = re.compile(r"(?:^|[._])(?:log|logger|logging|console)(?:\(\))?\.", re.IGNORECASE)
_PLAIN_METHODS = frozenset(
    name for kind in (str, bytes, list, dict) for name in dir(kind) if name not in ("get", "update")
) | words("then catch finally map filter forEach toString json orElse orElseThrow stream unwrap")


def origin_of(call: Code) -> str:
    """The dotted name of the library's function or class that a call goes back to, or nothing."""
    code = call
    for _ in range(_MAX_HOPS):
        if not code:
            break
        found = code.definition()
        if code.name in ("Annotated", "Optional") and code.type_arguments:
            code = code.type_arguments[0]
        elif origin := _imported(code):
            return "" if origin.startswith((".", "@/", "~")) else origin
        elif found.is_class:
            code = next(iter(found.lineage()[-1].bases), code.absent)
        elif found.is_function:
            code = found.declared_type
        elif found and (following := found.declared_type or found.value or found.resolve()) != code:
            code = following
        else:
            code = code.receiver
    return ""


def _imported(code: Code) -> str:
    """Its dotted name, if that begins with an import from outside the source."""
    root = code
    while root.receiver:
        root = root.receiver
    if root.is_call and root.name == "require":
        return root.argument(0).string() or ""
    return "" if root.definition() else code.origin


def library_at_work(call: Code, written: str) -> str:
    """The library's name, unless the call only gets, logs or arranges values."""
    is_made = call.form.shape is Shape.NEW or (
        call.name.startswith("New")
        if call.file.language in ("go", "csharp")
        else call.name[:1].isupper()
    )
    if (
        is_made
        or call.name == "require"
        or _LOGGER.search(written)
        or (is_accessor(call.name) and call.receiver)
    ):
        return ""
    if call.callee.is_member and call.callee.resolve().is_class:
        return ""
    origin = origin_of(call).removeprefix("node:")
    is_direct = not call.receiver.is_call and _imported(call)
    if not origin or (call.name in _PLAIN_METHODS and not is_direct):
        return ""
    parts = re.split(r"[./]", origin)
    prefixes = {".".join(parts[:end]) for end in range(1, len(parts) + 1)}
    if prefixes & _BUILDS_QUERIES:
        return parts[0] if call.name in _RUNS_QUERIES else ""
    if prefixes & _SMALL_CHANGE and not prefixes & _STANDARD_WORK:
        return ""
    return _package(origin, parts)


def is_accessor(name: str) -> bool:
    return _ACCESSOR.fullmatch(name) is not None


def _package(origin: str, parts: list[str]) -> str:
    if origin.startswith("@"):
        return "/".join(parts[:2])
    if "/" in origin and "." in origin.partition("/")[0]:  # a Go module
        return origin.rpartition("/")[2].partition(".")[0]
    is_reversed_domain = parts[0] in ("org", "com", "io", "net", "java", "javax", "jakarta")
    return ".".join(parts[:3]) if is_reversed_domain and len(parts) > 2 else parts[0]
