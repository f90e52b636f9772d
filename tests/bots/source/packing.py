"""Bots' files, and the archives that tools make of them."""

import io
import zipfile

from arena.bots.bot import admit
from arena.bots.source.finding import entry_at
from arena.bots.source.snapshot import source_folder
from tests.support import ROOT

PYTHON = (ROOT / "sample_bots/random/bot.py").read_text()


def zipped(files, **member):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            for key, value in member.items():
                setattr(info, key, value)
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def admitted(path):
    return admit(entry_at(path))


def files_of(bot):
    folder = source_folder(bot.snapshot)
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())
