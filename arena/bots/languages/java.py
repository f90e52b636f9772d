"""Java, by javac alone: Maven and Gradle can't build offline, since they fetch their own parts.
Their layouts, Eclipse's and a plain folder differ only in where the files are."""

import codecs
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from arena.bots.languages import roles
from arena.bots.languages.executable import Built, runnable_jars
from arena.bots.languages.language import Candidate, Language, save_as_utf8
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Offer, Recipe
from arena.bots.sandbox.working_folder import BUILD_FOLDER

_CLASSES = f"{BUILD_FOLDER}/classes"
_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_ECLIPSE_SETTINGS = ".settings/org.eclipse.core.resources.prefs"

_STRUCTURE = re.compile(
    r"(?<![\w.])(?:(public)\s+(?:\w+\s+){0,3})?(?:class|interface|enum|record)\s+([\w$]+)"
    r"|\bvoid\s+(main)\s*\(\s*(?:\)|[^)]{0,80}String)|([{}])"
)
_TESTING = re.compile(r"(?m)^\s*import +(?:static +)?(?:org\.junit|junit|org\.testng)\b")
_MAIN_CLASS = re.compile(r"""(?i)main-?class(?:name)?(?:\.set)?["']?\W{1,8}([\w.$]+)""")
_ENCODING = re.compile(r"""(?i)encoding(?:/<project>=|>| *= *["'])\s*([\w-]++)(?!["']\s*\?>)""")
_NOT_A_LIBRARY = re.compile(r"-(wrapper|sources|javadoc)\.jar$")


class Java(Language):
    name = "java"
    endings = (".java",)
    manifests = (*_BUILD_FILES, "settings.gradle", "settings.gradle.kts", ".classpath")
    is_compiled = True
    builder = "javac"
    reads_input = re.compile(r"System\.in\b|FileDescriptor\.in\b|readln|inheritIO|System\.console")

    def declared(self, project: Project) -> Iterator[Candidate]:
        texts = map(project.text, project.named(*_BUILD_FILES, "MANIFEST.MF"))
        named = {name for text in texts for name in _MAIN_CLASS.findall(text)}
        for main in self.programs(project):
            if _main_class(project, main) in named:
                yield Candidate(self, project, main, is_declared=True)

    def programs(self, project: Project) -> list[str]:
        return [name for name in _sources(project) if _main_class(project, name)]

    def import_text(self, project: Project, name: str) -> str:
        return project.code(name)

    def recipe(self, project: Project, main: str) -> Recipe:
        sources = _sources(project)
        # Unfinished files and old copies may not compile, or may clash with what the bot uses.
        used = sorted(
            self.files_used(project, main) & {*sources}, key=lambda n: -_distance(n, main)
        )
        used = sorted({(_package(project, n), Path(n).name): n for n in used}.values())
        offer = None
        if jars := runnable_jars(project):  # one that Maven or Gradle built has its libraries
            purpose = f"play {jars[0]}, which may be older than its source"
            offer = Offer(purpose, Built().recipe(project, jars[0]))
        elif len(used) < len(sources):
            purpose = f"compile only the files that {main} uses"
            offer = Offer(purpose, self._compiled(project, main, used))
        return replace(self._compiled(project, main, sources), offer=offer)

    def _compiled(self, project: Project, main: str, sources: list[str]) -> Recipe:
        links, files = {}, []
        for number, name in enumerate(sources):
            public = _types(project, name)[0]
            if public and f"{public}.java" != posixpath.basename(name):  # as `Main (1).java`
                renamed = f"{BUILD_FOLDER}/named/{number}/{public}.java"
                links[renamed] = name
                name = renamed
            files.append(f"./{name}")
        # Resources lie beside the sources, in folders that should follow their package.
        folder, package = posixpath.dirname(main), _package(project, main).replace(".", "/")
        if f"/{folder}".endswith(f"/{package}") or not package:
            root = folder.removesuffix(package).rstrip("/") or "."
        else:
            root = f"{BUILD_FOLDER}/beside"
            links[f"{root}/{package}"] = folder or "."
        resources = {
            name[: found.end() - 1]
            for name in project.names
            if (found := re.search("(^|/)(resources|res)/", name)) and not roles.is_in_tests(name)
        }
        libraries = _libraries(project)
        path = dict.fromkeys([_CLASSES, *sorted(resources or {"resources"}), root, ".", *libraries])
        build = (
            "javac",
            "-encoding",
            "UTF-8",
            "-d",
            _CLASSES,
            "-cp",
            ":".join([_CLASSES, *libraries]),
            *files,
        )
        command = ("java", "-cp", ":".join(path), _main_class(project, main))
        return Recipe(command, (build,), language=self.name, links=links)

    def before_build(self, folder: Path, recipe: Recipe) -> None:
        words = [word for command in recipe.build for word in " ".join(command).split()]
        if "-encoding" not in words or "UTF-8" in map(str.upper, words):
            save_as_utf8(folder, self.endings, _declared_encoding(folder))

    def advice(self, log: str) -> str:
        if not re.search(r"package \S+ does not exist", log):
            return ""
        return (
            "Java libraries are not fetched, so bring their jars in lib/. With Maven, run: "
            "mvn dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory=lib\n"
            "With Gradle's `application` plugin, run `gradle installDist`, and copy "
            "build/install/*/lib to lib."
        )


def _sources(project: Project) -> list[str]:
    names = (name for name in project.ending_in(".java") if not name.endswith("module-info.java"))
    return [n for n in names if not (_is_set_apart(project, n) or _TESTING.search(project.text(n)))]


def _is_set_apart(project: Project, name: str) -> bool:
    """Return whether a file is in a folder of tests or of build output. A folder that is part of
    the file's package does not count, whatever its name."""
    *folders, file = name.split("/")
    package = _package(project, name).split(".")
    while folders and folders[-1:] == package[-1:]:
        del folders[-1], package[-1]
    place = "/".join([*folders, file])
    return roles.is_generated(place) or roles.is_in_tests(place)


def _libraries(project: Project) -> list[str]:
    return [
        name
        for name in project.ending_in(".jar")
        if not (_NOT_A_LIBRARY.search(name) or ":" in name)
        and (not roles.is_generated(name) or re.search("/(lib|dependency)/", name))
    ]


def _package(project: Project, name: str) -> str:
    found = re.search(r"\bpackage\s+([\w.]+)\s*;", project.code(name))
    return found[1] if found else ""


def _types(project: Project, name: str) -> tuple[str | None, str | None]:
    """Return the names of the file's public type, and of the type that has `main`."""
    public = declared = None
    starts = []
    scopes: list[str | None] = []
    for is_public, type_name, main, brace in _STRUCTURE.findall(project.code(name)):
        if type_name:
            declared = type_name
            public = type_name if is_public and not scopes else public
        elif brace == "{":
            scopes.append(declared)
            declared = None
        elif brace:
            del scopes[-1:]
        elif main and all(scopes):  # with no class round `main`, the file is an implicit class
            starts.append("$".join(filter(None, scopes)) or PurePosixPath(name).stem)
    # Java itself runs a lone file's first class, and otherwise the one that it is told.
    told = PurePosixPath(name).stem if len(project.names) > 1 else None
    return public, min(starts, key=lambda start: (start != told, "$" in start), default=None)


def _main_class(project: Project, name: str) -> str:
    """Return the full name of the file's main class, or "" if it has none."""
    start = _types(project, name)[1] if "main" in project.text(name) else None
    return ".".join(filter(None, [_package(project, name), start])) if start else ""


def _distance(name: str, main: str) -> int:
    return posixpath.relpath(f"/{name}", f"/{posixpath.dirname(main)}").count("/")


def _declared_encoding(folder: Path) -> str | None:
    for name in (*_BUILD_FILES, _ECLIPSE_SETTINGS):
        with suppress(OSError, LookupError, UnicodeError):
            for encoding in _ENCODING.findall((folder / name).read_text("latin-1")):
                if b"a".decode(encoding) == "a" and codecs.lookup(encoding).name != "utf-8":
                    return str(encoding)
    return None
