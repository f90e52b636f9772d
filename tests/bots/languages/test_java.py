import os
import shutil
import subprocess

import pytest

from tests.bots.languages.support import (
    cases,
    follow_the_advice,
    java,
    main_of,
    refusal,
    refused_at_once,
    who_plays,
    write,
    zipped,
)
from tests.support import needs

PACKAGE = "package spades;"
CARD = 'package spades; class Card { static String NAME = "the bot"; }'
DEAL = 'package spades.test; public interface Deal { String NAME = "the bot"; }'
JUNIT = "package spades;\nimport org.junit.Test;\npublic class MainTest { @Test void bids() {} }"
WRAPPER = '#!/bin/sh\nexec java -cp .mvn/wrapper/maven-wrapper.jar "$@"\n'
OTHER = java('"another"', PACKAGE, "Other")


@pytest.fixture(autouse=True)
def jdk():
    needs("java", "javac")


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """A bot called Old and a library, as the members of a jar."""
    needs("javac")
    sources = {
        "Old.java": java('"the jar"', called="Old"),
        "Names.java": 'package names; public interface Names { String MINE = "the bot"; }',
    }
    folder = write(tmp_path_factory.mktemp("classes"), sources)
    subprocess.run(["javac", "-d", ".", *sources], cwd=folder, check=True)
    return {name: (folder / name).read_bytes() for name in ("Old.class", "names/Names.class")}


def runnable(classes):
    return zipped({"META-INF/MANIFEST.MF": "Main-Class: Old\n", **classes})


def resource(name):
    return f'new String(Main.class.getResourceAsStream("{name}").readAllBytes())'


@pytest.mark.slow
@cases({
    "flat, with a package line": ({
        "Main.java": java(resource("name.txt"), PACKAGE), "Card.java": CARD, "name.txt": "the bot",
    }, "Main.java"),
    "maven": ({
        "pom.xml": "<project><mainClass>spades.Main</mainClass></project>", "mvnw": WRAPPER,
        "src/main/java/spades/Main.java": java(resource("/name.txt"), PACKAGE),
        "src/main/java/spades/Other.java": OTHER, "src/main/java/module-info.java": "module m {}",
        "src/main/resources/name.txt": "the bot", "src/test/resources/name.txt": "a test",
        "src/test/java/spades/MainTest.java": JUNIT, "target/classes/spades/Main.class": "stale",
    }, "src/main/java/spades/Main.java"),
    "gradle, with its own folders": ({
        "build.gradle": "sourceSets { main.java.srcDirs = ['src']; test.java.srcDirs = ['test'] }",
        "gradlew": WRAPPER, "src/spades/Main.java": java("spades.test.Deal.NAME", PACKAGE),
        "src/spades/test/Deal.java": DEAL,
        "test/spades/MainTest.java": JUNIT,
    }, "src/spades/Main.java"),
})  # fmt: skip
def test_a_layout_plays(project, files, expected):
    assert (main_of(folder := project(files)), who_plays(folder)) == (expected, "the bot")


@cases({
    "gradle init": ({
        "settings.gradle.kts": 'include("app")', "gradlew": WRAPPER,
        "app/build.gradle.kts": 'application { mainClass = "spades.Other" }',
        "app/src/main/java/spades/Main.java": java(head=PACKAGE),
        "app/src/main/java/spades/Other.java": OTHER,
    }, "app/src/main/java/spades/Other.java"),
    "a strategy called Bot": ({
        "Bot.java": "class Bot {}", "Game.java": java("new Bot()", called="Game"),
    }, "Game.java"),
    "a main for trying a class out": ({
        "src/Game.java": java("new Card()", called="Game"), ".classpath": "",
        "src/Card.java": "class Card { public static void main(String[] a) {} }",
    }, "src/Game.java"),
})  # fmt: skip
def test_the_main_class_is_found(project, files, expected):
    assert main_of(project(files)) == expected


@pytest.mark.slow
def test_an_eclipse_project_plays_with_its_libraries_and_not_its_old_classes(project, classes):
    folder = project({
        ".classpath": '<classpath><classpathentry kind="output" path="bin"/></classpath>',
        ".project": "", "src/Old.java": java("names.Names.MINE", called="Old"),
        "bin/Old.class": classes["Old.class"], "lib/names.jar": runnable(classes),
    })  # fmt: skip
    assert who_plays(folder) == "the bot"


def test_packages_play_from_a_zip_of_the_project(project):
    files = {"Mine/spades/Main.java": java("Card.NAME", PACKAGE), "Mine/spades/Card.java": CARD}
    assert who_plays(project({"ana.zip": zipped(files)}) / "ana.zip") == "the bot"


def test_a_lone_file_plays_whatever_its_package_its_name_and_its_inner_classes(project):
    inner = "static class Trial { public static void main(String[] a) {} }"
    source = java(head="package edu.uni.spades;", members=inner)
    assert who_plays(project({"Main (1).java": source}) / "Main (1).java") == "the bot"


def test_a_runnable_jar_plays_and_any_other_is_told_what_it_lacks(project, classes):
    folder = project({"ana.jar": runnable(classes), "plain.jar": zipped(classes)})
    assert who_plays(folder / "ana.jar") == "the jar"
    assert "Main-Class" in refused_at_once(folder / "plain.jar")


@pytest.mark.slow
def test_a_jar_is_offered_for_missing_libraries_and_never_played_unasked(project, classes):
    folder = project({
        "pom.xml": "", "src/main/java/Main.java": java(head="import names.Names;"),
        "target/ana.jar": runnable(classes),
    })  # fmt: skip
    message = refusal(folder)
    assert "dependency:copy-dependencies" in message and "may be older than its source" in message
    assert who_plays(follow_the_advice(folder)) == "the jar"


def test_source_is_read_in_whatever_encoding_it_was_saved(project):
    # In Shift-JIS, the second byte of 表 is a backslash.
    texts = {
        "utf-8-sig": "♠é",
        "utf-16": "♠é",
        "cp1252": "ação é",
        "gbk": "黑桃",
        "cp932": "スペード表",
    }
    files, checks = {}, []
    for number, (encoding, text) in enumerate(texts.items()):
        source = f"class T{number} {{ static String s = \"{text}\"; char c = '{text[-1]}'; }}"
        files[f"T{number}.java"] = source.encode(encoding)
        escaped = "".join(f"\\u{ord(letter):04x}" for letter in text)
        checks.append(f'T{number}.s.equals("{escaped}")')
    files["Main.java"] = java(' + " " + '.join(checks)).encode("utf-8-sig")
    assert who_plays(project(files)).split() == ["true"] * len(texts)


def test_an_encoding_that_the_project_declares_is_believed(project):
    folder = project({
        "pom.xml": '<?xml version="1.0" encoding="ISO-8859-1"?>'
        "<project.build.sourceEncoding>cp1251</project.build.sourceEncoding>",
        "Main.java": java('"пики".equals("\\u043f\\u0438\\u043a\\u0438")').encode("cp1251"),
    })  # fmt: skip
    assert who_plays(folder) == "true"


@pytest.mark.slow
def test_a_draft_that_does_not_compile_is_an_error_and_a_build_without_it_is_offered(project):
    folder = project({"Main.java": java(), "Draft.java": "class Draft { oops }"})
    assert "oops" in refusal(folder)
    assert who_plays(follow_the_advice(folder)) == "the bot"


@pytest.mark.slow
def test_the_bot_toml_that_is_offered_settles_it(project):
    first = java(head=PACKAGE, called="First").encode("utf-8-sig")
    folder = project({"First.java": first, "Other.java": OTHER})
    assert who_plays(follow_the_advice(folder, "First.java", "Other.java")) == "the bot"


@pytest.mark.slow
def test_a_jdk_behind_shims_plays_in_the_sandbox_with_a_limit_on_its_heap(project, monkeypatch):
    """As with asdf or jenv, the shim needs files that the sandbox does not show."""
    manager = project({f"{name}.path": shutil.which(name) for name in ("java", "javac")}, "jenv")
    for name in ("java", "javac"):
        write(manager, {f"shims/{name}": f'#!/bin/sh\nexec "$(cat {manager}/{name}.path)" "$@"\n'})
    monkeypatch.setenv("PATH", str(manager / "shims"), prepend=os.pathsep)
    options = "java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()"
    assert "-Xmx" in who_plays(project({"Main.java": java(options)}))
