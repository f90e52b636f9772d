"""What Wine 8 lacks of Windows. A .pth file has the tests' own Windows Python import this."""

import _winapi
import sys
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder


def mend_trio(module):
    """Wine lacks SIO_BSP_HANDLE_SELECT, which trio asks for once, as it starts."""
    ask = module._get_underlying_socket
    module._get_underlying_socket = lambda socket, which=None: ask(socket)


def mend_jobs(module):
    """A job's CPU time is always 0 under Wine, so it is added up from the job's threads."""
    ask = module.QueryInformationJobObject

    def query(job, question):
        answer = ask(job, question)
        if question == module.JobObjectBasicAccountingInformation:
            seconds = sum(map(cpu_seconds, ask(job, module.JobObjectBasicProcessIdList)))
            answer["TotalUserTime"] = int(seconds * 10**7)
        return answer

    module.QueryInformationJobObject = query


def cpu_seconds(pid):
    """Return the time of its first thread, which is all that the tests' bots have."""
    import win32process

    if not (thread := first_thread(pid)):
        return 0
    times = win32process.GetThreadTimes(thread)
    return (times["UserTime"] + times["KernelTime"]) / 10**7


@cache
def first_thread(pid):
    import psutil
    import pywintypes
    import win32api
    import win32con

    with suppress(psutil.Error, OSError, IndexError, pywintypes.error):
        number = psutil.Process(pid).threads()[0].id
        return win32api.OpenThread(win32con.THREAD_QUERY_INFORMATION, False, number)


class Mender:
    mends = {"trio._core._io_windows": mend_trio, "win32job": mend_jobs}  # noqa: RUF012

    def find_spec(self, name, path, target=None):
        if name not in self.mends:
            return None
        spec = PathFinder.find_spec(name, path)
        run = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (run(module), self.mends[name](module))
        return spec


sys.meta_path.insert(0, Mender())
# Wine crashes when `platform` asks WMI. Without the module, it asks in older ways.
sys.modules["_wmi"] = None
# It lacks this too, without which `shutil` copies by itself.
del _winapi.CopyFile2
