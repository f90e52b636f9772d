"""C#: a .NET project, offline, for whichever version of .NET this machine's SDK is."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from arena.bots.languages import roles
from arena.bots.languages.language import Candidate, Language, files_in, save_as_utf8
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import HERE, Recipe
from arena.bots.sandbox.working_folder import BUILD_FOLDER
from arena.userfiles.encoding import decode

_IS_A_PROGRAM = re.compile(r"(?i)<OutputType>\s*(Win)?Exe\s*<")
_IS_A_TEST = re.compile(r"(?i)Microsoft\.NET\.Test\.Sdk|MSTest\.Sdk|xunit|<IsTestProject>\s*true")
_TARGET = "-t:ArenaBot"
_PLAIN_PROJECT = (
    '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>'
    "<ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>"
)
# These turn off all that needs a download, and keep what is made apart from any old bin/ and obj/.
_OPTIONS = f"""
    -c Release -o {BUILD_FOLDER}/out --artifacts-path {BUILD_FOLDER}/work --disable-build-servers
    -m:1 -v:q -clp:NoSummary -p:TargetFrameworks= -p:RuntimeIdentifier= -p:RuntimeIdentifiers=
    -p:PlatformTarget=AnyCPU -p:UseAppHost=false -p:SelfContained=false -p:PublishAot=false
    -p:PublishTrimmed=false -p:PublishSingleFile=false -p:NuGetAudit=false
"""
# Only the SDK's own framework can be built offline. A project for an older one keeps its version of
# C#, which for .NET 8 is 12, and so on. One for a newer framework is left to fail.
_TARGETS = r"""<Project>
  <PropertyGroup>
    <Asked>$([System.Text.RegularExpressions.Regex]::Match($(TargetFramework),
      '(?&lt;=^net)\d+(?=\.)'))</Asked>
    <Asked Condition="'$(Asked)' == ''">0</Asked>
  </PropertyGroup>
  <PropertyGroup
    Condition="$([MSBuild]::VersionLessThanOrEquals($(Asked), $(NETCoreAppMaximumVersion)))">
    <TargetFramework>net$(NETCoreAppMaximumVersion)</TargetFramework>
    <LangVersion Condition="'$(LangVersion)' == '' and $(Asked) != 0"
      >$([MSBuild]::Add($(Asked), 4))</LangVersion>
  </PropertyGroup>
  <ItemGroup><Compile Remove="**/obj/**;**/bin/**;{tests}" /></ItemGroup>
  <Target Name="ArenaBot" DependsOnTargets="Build">
    <Copy SourceFiles="$(TargetPath);$(ProjectRuntimeConfigFilePath)"
      DestinationFiles="$(TargetDir)arena-bot.dll;$(TargetDir)arena-bot.runtimeconfig.json" />
  </Target>
</Project>
"""
_QUIET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_CLI_UI_LANGUAGE": "en",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1", "DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false", "DOTNET_ADD_GLOBAL_TOOLS_TO_PATH": "false",
}  # fmt: skip


class CSharp(Language):
    name = "csharp"
    endings = (".cs",)
    manifests = ("*.csproj",)
    is_compiled = True
    builder = "dotnet"
    reads_input = re.compile(r"\bReadLine\b|Console\.In\b|OpenStandardInput")

    def declared(self, project: Project) -> Iterator[Candidate]:
        for manifest in project.named("*.csproj"):
            text = project.text(manifest)
            is_aside = _IS_A_TEST.search(text) or roles.is_test_or_tool(manifest)
            if _IS_A_PROGRAM.search(text) and not is_aside:
                yield Candidate(self, project, manifest, is_declared=True)

    def programs(self, project: Project) -> list[str]:
        """Return the main files of loose C# source, which is one program, known by its `Main`."""
        names = [] if project.whole.named("*.csproj") else project.own(".cs")
        mains = [
            name for name in names if re.search(r"\bstatic\b.*\bMain\s*\(", project.code(name))
        ]
        return mains or [name for name in names if len(names) == 1 or name == "Program.cs"]

    def files_used(self, project: Project, main: str) -> set[str]:
        folder = posixpath.dirname(main)
        return {name for name in project.own(".cs") if Path(name).is_relative_to(folder)}

    def recipe(self, project: Project, main: str) -> Recipe:
        files = {}
        if not main.endswith(".csproj"):
            main = "arena.csproj"
            files[main] = _PLAIN_PROJECT
        ours = f"{HERE}/{BUILD_FOLDER}"
        build = (
            *("dotnet", "build", f"./{main}", _TARGET, f"@{BUILD_FOLDER}/options"),
            *("--source", ours, "--packages", f"{ours}/nuget"),
            f"-p:BeforeTargetFrameworkInferenceTargets={ours}/arena.targets",
        )
        command = ("dotnet", f"{BUILD_FOLDER}/out/arena-bot.dll")
        return Recipe(command, (build,), language=self.name, files=files)

    def variables(self, is_build: bool) -> dict[str, str]:
        return _QUIET

    def before_build(self, folder: Path, recipe: Recipe) -> None:
        if not any(_TARGET in word for command in recipe.build for word in command):
            return  # its author's own build
        save_as_utf8(folder, self.endings)
        projects = [path for path in files_in(folder) if path.suffix == ".csproj"]
        tests = [path.parent for path in projects if _IS_A_TEST.search(decode(path.read_bytes()))]
        for project in projects:
            _furnish(project.parent, tests)

    def advice(self, log: str) -> str:
        if "NU1101" not in log:
            return ""
        return (
            "NuGet packages are not fetched. Bring each one's .dll, and name it in a <Reference>."
        )


def _furnish(folder: Path, tests: list[Path]) -> None:
    """Write the files that the build's options name.

    `tests` are the folders of test projects. A project would otherwise compile the source of any
    that lie within its own folder.
    """
    inside = (
        quote(test.relative_to(folder).as_posix()) for test in tests if folder in test.parents
    )
    left_out = ";".join(f"{name}/**" for name in inside)
    (folder / BUILD_FOLDER).mkdir(exist_ok=True)
    for name, text in {
        f"{BUILD_FOLDER}/arena.targets": _TARGETS.replace("{tests}", left_out),
        f"{BUILD_FOLDER}/options": "\n".join(_OPTIONS.split()),
        "global.json": "{}",  # the bot's own may ask for an SDK that is not here
    }.items():
        (folder / name).unlink(missing_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
