"""What Wine 8 lacks of Windows. A .pth file has the tests' own Windows Python import this."""

import sys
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
    import psutil

    try:
        return sum(each.user_time + each.system_time for each in psutil.Process(pid).threads())
    except (psutil.Error, OSError):
        return 0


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
