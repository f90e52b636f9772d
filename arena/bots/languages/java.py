"""Java, by javac alone: Maven and Gradle can't build offline, since they fetch their own parts.
Their layouts, Eclipse's and a plain folder differ only in where the files are."""

import codecs
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from arena.bots.languages import roles
from arena.bots.languages.language import Candidate, Language, recode
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.bots.sandbox.working_folder import BUILD_FOLDER
from arena.errors import InputError

_CLASSES = f"{BUILD_FOLDER}/classes"
_JAVAC = ("javac", "-encoding", "UTF-8", "-d")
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
_NO_PACKAGE = r"package \S+ does not exist"


class Java(Language):
    name = "java"
    endings = (".java",)
    manifests = (*_BUILD_FILES, "settings.gradle", "settings.gradle.kts", ".classpath")
    reads_input = re.compile(r"System\.in\b|FileDescriptor\.in\b|readln|inheritIO|System\.console")

    def declared(self, project: Project) -> Iterator[Candidate]:
        texts = map(project.text, project.named(*_BUILD_FILES, "MANIFEST.MF"))
        named = {name for text in texts for name in _MAIN_CLASS.findall(text)}
        mains = {name: _main_class(project, name) for name in self.programs(project)}
        for main in [name for name in mains if mains[name] in named] or mains:
            yield Candidate(self, project, main, declared=True)

    def programs(self, project: Project) -> list[str]:
        return [name for name in _sources(project) if _main_class(project, name)]

    def recipes(self, project: Project, main: str) -> list[Recipe]:
        path = PurePosixPath(main)
        if not (start := _main_class(project, main)):
            raise InputError(f"{main} has no `public static void main(String[] args)`.")
        sources = list(dict.fromkeys([main, *_sources(project)]))
        ways = [self._compiled(project, main, start, sources)]
        # Drafts and old copies may not compile, or may clash with what it uses.
        used = sorted(self.reached(project, main) & {*sources}, key=lambda n: _distance(n, main))
        used = list({(_package(project, n), Path(n).name): n for n in reversed(used)}.values())
        if len(used) < len(sources):
            caveat = f"only the files that {main} uses were compiled."
            ways.append(self._compiled(project, main, start, sorted(used), caveat))
        if len(project.names) == 1:  # the launcher needs no javac, and allows two public classes
            only_after = "not on PATH|is public, should be"
            ways.append(Recipe(("java", f"./{main}"), language=self.name, only_after=only_after))
        elif len(path.parts) == 1 and project.ending_in(".class"):  # it may need those
            build = (*_JAVAC, ".", *(f"./{name}" for name in sources))
            ways.append(Recipe(("java", "-cp", ".", start), (build,), language=self.name))
        for jar in Jar().programs(project):  # one that Maven or Gradle built has its libraries
            caveat = f"{jar} plays, which may be older than its source."
            only_after = f"{_NO_PACKAGE}|not on PATH|preview feature|not supported in -source"
            ways.append(Recipe(("java", "-jar", f"./{jar}"), only_after=only_after, caveat=caveat))
        return ways

    def _compiled(
        self, project: Project, main: str, start: str, sources: list[str], caveat: str = ""
    ) -> Recipe:
        links, files = {}, []
        for number, name in enumerate(sources):
            public = _types(project, name)[0]
            if public and f"{public}.java" != posixpath.basename(name):  # as `Main (1).java`
                links[renamed := f"{BUILD_FOLDER}/named/{number}/{public}.java"] = name
                name = renamed
            files.append(f"./{name}")
        # Resources lie beside the sources, in folders that should follow their package.
        folder, package = posixpath.dirname(main), _package(project, main).replace(".", "/")
        if f"/{folder}".endswith(f"/{package}") or not package:
            root = folder.removesuffix(package).rstrip("/") or "."
        else:
            links[f"{(root := f'{BUILD_FOLDER}/beside')}/{package}"] = folder or "."
        resources = {
            name[: found.end() - 1]
            for name in project.names
            if (found := re.search("(^|/)(resources|res)/", name)) and not roles.is_in_tests(name)
        }
        libraries = _libraries(project)
        path = dict.fromkeys([_CLASSES, *sorted(resources or {"resources"}), root, ".", *libraries])
        build = (*_JAVAC, _CLASSES, "-cp", ":".join([_CLASSES, *libraries]), *files)
        command = ("java", "-cp", ":".join(path), start)
        return Recipe(command, (build,), language=self.name, links=links, caveat=caveat)

    def before_build(self, folder: Path, recipe: Recipe) -> None:
        words = [word for command in recipe.build for word in " ".join(command).split()]
        if "-encoding" not in words or "UTF-8" in map(str.upper, words):
            recode(folder, self.endings, _declared_encoding(folder))

    def advice(self, log: str) -> str:
        if not re.search(_NO_PACKAGE, log):
            return ""
        return (
            "Java libraries are not fetched, so bring their jars in lib/. With Maven, run: "
            "mvn dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory=lib\n"
            "With Gradle's `application` plugin, run `gradle installDist`, and copy "
            "build/install/*/lib to lib."
        )


class Jar(Language):
    name = "jar"
    endings = (".jar",)

    def programs(self, project: Project) -> list[str]:
        jars = [name for name in project.ending_in(".jar") if not _NOT_A_LIBRARY.search(name)]
        own = [name for name in jars if not re.search("(^|/)(lib|dependency)/|^libs/", name)]
        runnable = [name for name in own if _is_runnable(project.path(name))]
        # Of those that one build makes, the largest has the libraries in it.
        runnable.sort(key=lambda name: project.path(name).stat().st_size)
        made = [name for name in runnable if roles.is_generated(name)]
        return [name for name in runnable if name not in made] or made[-1:]

    def is_made(self, project: Project, main: str) -> bool:
        return True

    def speaks(self, project: Project, files: object) -> bool:
        return True

    def reached(self, project: Project, main: str) -> set[str]:
        return {main}

    def recipes(self, project: Project, main: str) -> list[Recipe]:
        return [Recipe(("java", "-jar", f"./{main}"))]


def _is_runnable(jar: Path) -> bool:
    damage = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, RuntimeError, EOFError, OSError)
    with suppress(*damage), zipfile.ZipFile(jar) as opened:
        member = opened.getinfo("META-INF/MANIFEST.MF")
        if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with opened.open(member) as manifest:
                return b"main-class:" in manifest.read(2**16).lower()
    return False


def _sources(project: Project) -> list[str]:
    names = (name for name in project.ending_in(".java") if not name.endswith("module-info.java"))
    return [n for n in names if not (_is_set_apart(project, n) or _TESTING.search(project.text(n)))]


def _is_set_apart(project: Project, name: str) -> bool:
    """In a folder of tests or of output. One of the bot's packages may have such a name too."""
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
    """The file's public type, and the one that has `main`."""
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
        elif main and all(scopes):  # with no class round it, the file is one
            starts.append("$".join(filter(None, scopes)) or PurePosixPath(name).stem)
    # Java itself runs a lone file's first class, and otherwise the one that it is told.
    told = PurePosixPath(name).stem if len(project.names) > 1 else None
    return public, min(starts, key=lambda each: (each != told, "$" in each), default=None)


def _main_class(project: Project, name: str) -> str | None:
    start = _types(project, name)[1] if "main" in project.text(name) else None
    return start and ".".join(filter(None, [_package(project, name), start]))


def _distance(name: str, main: str) -> int:
    return posixpath.relpath(f"/{name}", f"/{posixpath.dirname(main)}").count("/")


def _declared_encoding(folder: Path) -> str | None:
    for name in (*_BUILD_FILES, _ECLIPSE_SETTINGS):
        with suppress(OSError, LookupError, UnicodeError):
            for encoding in _ENCODING.findall((folder / name).read_text("latin-1")):
                if b"a".decode(encoding) == "a" and codecs.lookup(encoding).name != "utf-8":
                    return str(encoding)
    return None
