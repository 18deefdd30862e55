"""What kind of file a path names. The name decides, but for web pages and `#!` scripts."""

import re
from dataclasses import dataclass
from enum import StrEnum
from posixpath import basename

from codeloupe.evidence import Place, Unit
from codeloupe.languages import LANGUAGES, file_patterns
from codeloupe.reading.documents import FORMATS


class Category(StrEnum):
    CODE = "code"
    """Source and hand-written configuration, with or without a grammar."""
    PROSE = "prose"
    DOCUMENT = "document"
    DATA = "data"
    """Generated or repetitive text, which is searched by keyword only."""


@dataclass(frozen=True)
class FileType:
    name: str
    """The lower-case language, for the `lang:` filter and for syntax colouring."""
    category: Category
    unit: Unit
    known: bool = True
    """False when the name says nothing, so that the file may not be text at all."""

    @property
    def is_parsed(self) -> bool:
        """Whether such files have definitions and calls."""
        return self.name in LANGUAGES


# Each table maps a type to its patterns: `*.ext` is an extension, `stem.*` is a name with or
# without an otherwise unknown extension, and anything else is a whole name.
# The languages that are parsed name their own files, in `codeloupe.languages`. One that gains a
# folder there keeps its row here, by which `type_key` knows that its files were once not parsed.
_CODE = {
    "assembly": "*.asm *.s",
    "astro": "*.astro",
    "awk": "*.awk",
    "batch": "*.bat *.cmd",
    "clojure": "*.clj *.cljs *.cljc",
    "cmake": "*.cmake cmakelists.txt",
    "cobol": "*.cob *.cbl *.cpy",
    "css": "*.css",
    "cython": "*.pyx *.pxd *.pxi",
    "dart": "*.dart",
    "dockerfile": "*.dockerfile dockerfile.* containerfile.*",
    "elixir": "*.ex *.exs",
    "elm": "*.elm",
    "erlang": "*.erl *.hrl",
    "fish": "*.fish",
    "fortran": "*.f *.for *.f90 *.f95 *.f03",
    "fsharp": "*.fs *.fsi *.fsx",
    "glsl": "*.glsl *.vert *.frag",
    "graphql": "*.graphql *.gql",
    "groovy": "*.groovy *.gradle jenkinsfile.*",
    "haskell": "*.hs",
    "html": "*.html *.htm *.xhtml *.erb *.ejs *.hbs *.mustache *.jsp *.cshtml *.razor *.gohtml",
    "ini": "*.ini *.cfg *.conf *.service .editorconfig .gitmodules .flake8 .pylintrc .coveragerc",
    "jinja": "*.jinja *.jinja2 *.j2 *.njk *.twig *.liquid *.tmpl *.tpl",
    "julia": "*.jl",
    "less": "*.less",
    "lisp": "*.lisp *.el *.scm *.rkt",
    "lua": "*.lua",
    "makefile": "*.mk *.mak makefile.* gnumakefile justfile",
    "nim": "*.nim",
    "nix": "*.nix",
    "objective-c": "*.m *.mm",
    "ocaml": "*.ml *.mli",
    "pascal": "*.pas",
    "perl": "*.pl *.pm",
    "powershell": "*.ps1 *.psm1 *.psd1",
    "prisma": "*.prisma",
    "properties": "*.properties",
    "protobuf": "*.proto",
    "r": "*.r",
    "scss": "*.scss *.sass",
    "solidity": "*.sol",
    "sql": "*.sql *.ddl *.psql",
    "starlark": "*.bzl *.bazel",
    "svelte": "*.svelte",
    "tcl": "*.tcl",
    "terraform": "*.tf *.tfvars *.hcl",
    "text": "go.mod requirements.txt procfile .gitignore .gitattributes .dockerignore",
    "thrift": "*.thrift",
    "toml": "*.toml pipfile",
    "vb": "*.vb *.vbs *.bas",
    "verilog": "*.v *.sv",
    "vhdl": "*.vhd *.vhdl",
    "vim": "*.vim",
    "vue": "*.vue",
    "yaml": "*.yaml *.yml",
    "zig": "*.zig",
}
_PROSE = {
    "markdown": "*.md *.markdown *.mdx *.mdown *.rmd *.qmd",
    "rst": "*.rst *.rest",
    "asciidoc": "*.adoc *.asciidoc",
    "latex": "*.tex",
    "org": "*.org",
    "text": "*.txt *.text *.rdoc *.textile readme.* license.* licence.* copying.* notice.* "
    "authors.* changelog.* changes.* contributing.* history.* news.* install todo",
}
_DATA = {
    "gettext": "*.po *.pot",
    "json": "*.json *.jsonc *.json5 *.jsonl *.ndjson *.geojson *.map *.arb *.har *.webmanifest",
    "xml": "*.xml *.xsd *.xsl *.xslt *.wsdl *.xlf *.xliff *.resx *.plist *.kml *.gml *.gpx *.rss "
    "*.csproj *.vbproj *.vcxproj *.props *.targets *.xaml *.storyboard *.xib",
    "svg": "*.svg",
    "yaml": "pnpm-lock.yaml",
    "diff": "*.diff *.patch",
    "log": "*.log",
    "text": "*.lock *.lockfile *.snap *.strings *.pbxproj *.sln *.wkt go.sum go.work.sum",
}


def _by_pattern(table: dict[str, str], category: Category) -> dict[str, FileType]:
    return {
        pattern: FileType(name, category, Unit.LINES)
        for name, patterns in table.items()
        for pattern in patterns.split()
    }


_TYPES = {
    **_by_pattern(_CODE, Category.CODE),
    **_by_pattern(_PROSE, Category.PROSE),
    **_by_pattern(_DATA, Category.DATA),
    **_by_pattern(file_patterns(), Category.CODE),
    "*.ipynb": FileType("notebook", Category.CODE, Unit.CELL),
    **{
        pattern: FileType(name, Category.DOCUMENT, document.unit)
        for name, document in FORMATS.items()
        for pattern in document.files.split()
    },
}
WEB_PAGE = FileType("webpage", Category.DOCUMENT, FORMATS["webpage"].unit)
"""An HTML file that is there to be read. `reading.html_kind` tells it from a template."""
_UNKNOWN = FileType("text", Category.PROSE, Unit.LINES, known=False)
_SHEBANG = re.compile(rb"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([a-z-]+)")
_INTERPRETERS = {
    interpreter.encode(): FileType(name, Category.CODE, Unit.LINES)
    for name, interpreters in {
        "bash": "sh bash dash ash ksh zsh",
        "javascript": "node nodejs",
        "perl": "perl",
        "php": "php",
        "python": "python pypy uv",
        "ruby": "ruby jruby",
        "typescript": "ts-node tsx deno bun",
    }.items()
    for interpreter in interpreters.split()
}
_SCRIPTS = {kind.name: kind for kind in _INTERPRETERS.values()}


def file_type(path: str) -> FileType:
    """The type of the file at a POSIX path, whatever the case of its name."""
    name = path.rpartition("/")[2].lower()
    return (
        _TYPES.get(name)
        or ("." in name and _TYPES.get("*." + name.rpartition(".")[2]))
        or _TYPES.get(name.partition(".")[0] + ".*", _UNKNOWN)
    )


def type_of_content(path: str, data: bytes) -> FileType:
    """The type that the path names, or else that of the interpreter in a `#!` line."""
    named = file_type(path)
    shebang = _SHEBANG.match(data) if _may_be_script(path, named) else None
    return _INTERPRETERS.get(shebang[1], named) if shebang else named


def _may_be_script(path: str, named: FileType) -> bool:
    """A name such as `install` is that of a text only until the content says otherwise."""
    return not named.known or (named.category is Category.PROSE and "." not in basename(path))


def type_at(place: Place) -> FileType:
    """The type as which a place's file was read."""
    named = file_type(place.path)
    return WEB_PAGE if named.name == "html" and place.unit is WEB_PAGE.unit else named


def type_key(kind: FileType) -> str:
    """The part of a content key that says how a file is read. With another, it is read again."""
    gained_grammar = kind.name in _CODE and kind.name in LANGUAGES
    return f"{kind.name}:{kind.category}:{kind.known:d}" + (":parsed" if gained_grammar else "")


def type_in_key(path: str, content_key: str) -> FileType:
    """The type as which a file was read, from the key of its content in the index."""
    named, name = file_type(path), content_key.partition(":")[2].partition(":")[0]
    if name == WEB_PAGE.name:
        return WEB_PAGE
    return _SCRIPTS[name] if name in _SCRIPTS and _may_be_script(path, named) else named
