import pytest

from tests.bots.languages.support import (
    cases,
    csharp,
    csproj,
    follow_the_advice,
    main_of,
    refusal,
    who_plays,
)
from tests.support import needs

pytestmark = pytest.mark.slow

NAMES = 'public static class Names { public const string Mine = "the bot"; }'
XUNIT = '<ItemGroup><PackageReference Include="xunit" Version="2.9.0" /></ItemGroup>'
LIBRARY = '<ItemGroup><ProjectReference Include="..\\Cards\\Cards.csproj" /></ItemGroup>'


@pytest.fixture(autouse=True)
def sdk():
    needs("dotnet")


@cases({
    "as Visual Studio left it": ({
        "My Bot.csproj": csproj("net6.0"), "Program.cs": csharp().encode("utf-16"),
        "My Bot.sln": "",
        "global.json": '{"sdk": {"version": "6.0.100"}}', "obj/Debug/Old.cs": "oops",
        "obj/project.assets.json": "oops", "bin/Debug/net6.0/My Bot.dll": "oops",
        "Unit tests/Unit.csproj": csproj(more=XUNIT), "Unit tests/Bids.cs": "using Xunit;",
    }, "My Bot.csproj"),
    "a solution with a library": ({
        "Spades.sln": "", "Play/Play.csproj": csproj(more=LIBRARY),
        "Play/Program.cs": csharp("Names.Mine"),
        "Cards/Cards.csproj": csproj("netstandard2.0", "Library"), "Cards/Names.cs": NAMES,
    }, "Play/Play.csproj"),
    "loose files": ({"Program.cs": csharp("Names.Mine"), "Names.cs": NAMES}, "Program.cs"),
})  # fmt: skip
def test_a_layout_plays(project, files, expected):
    assert (main_of(folder := project(files)), who_plays(folder)) == (expected, "the bot")


def test_a_project_plays_with_no_sandbox_from_a_cache_with_a_space_in_its_path(
    project, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "Zoë's cache"))
    folder = project({"Mine.csproj": csproj(), "Program.cs": csharp()})
    assert who_plays(folder, sandbox="off") == "the bot"


def test_a_missing_package_gets_advice(project):
    packages = XUNIT.replace("xunit", "Newtonsoft.Json")
    message = refusal(project({"Mine.csproj": csproj(more=packages), "Program.cs": csharp()}))
    assert "Newtonsoft.Json" in message and "NuGet packages are not fetched" in message


def test_the_bot_toml_that_is_offered_settles_it(project):
    for name, says in (("One", '"the bot"'), ("Two", '"another"')):
        folder = project({f"{name}/{name}.csproj": csproj(), f"{name}/Program.cs": csharp(says)})
    assert who_plays(follow_the_advice(folder, "One.csproj", "Two.csproj")) == "the bot"
