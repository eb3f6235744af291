"""The programmes that are open: each one's run in the background, and what its pages show."""

from pathlib import Path
from threading import Event, Lock, Thread

from itsc.flows.pipeline import monitor_job
from itsc.flows.running import run_job
from itsc.schemas.errors import ItscError
from itsc.schemas.languages import speaking_for
from itsc.schemas.messages import Message
from itsc.tasks.alerts.failures import safe_to_log
from itsc.tasks.context import digest_of
from itsc.tasks.programme.home import home_folder, last_opened
from itsc.tasks.programme.snapshots import Snapshot, StoreBusyError, take_snapshot
from itsc.tasks.programme.watching import state_of

STARTING = (Message("terminal.starting"), 0, 1)


class Desk:
    """One open programme, or the home folder before any is open."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.key = folder, digest_of(str(folder))
        self.acting = Lock()  # held by one form at a time
        self.notices: list[Message] = []  # not yet shown
        self.progress = STARTING
        self._idle, self._again, self._turn = Event(), False, Lock()
        self._idle.set()
        self._snapshotting = Lock()
        self._faults: tuple[object, list[Message]] = None, []
        self._state: object = None
        self._snapshot: Snapshot | None = None

    @property
    def is_running(self) -> bool:
        return not self._idle.is_set()

    @property
    def faults(self) -> list[Message]:
        """Those of the last run, until the programme has changed."""
        state, faults = self._faults
        return faults if faults and not self.is_running and state == state_of(self.folder) else []

    def snapshot(self) -> tuple[Snapshot | None, bool]:
        """The latest snapshot, and whether a run is keeping a newer one from being taken."""
        if self.is_running:
            return self._snapshot, True
        return self._renewed()

    def run(self) -> None:
        """Start a run or, if one is under way, have another follow it."""
        with self._turn:
            self._again = True
            if not self.is_running:
                self._idle.clear()
                Thread(target=self._run_while_wanted, daemon=True).start()

    def finish(self) -> None:
        while not self._idle.wait(0.5):  # an endless wait could not be interrupted on Windows
            pass

    def _renewed(self) -> tuple[Snapshot | None, bool]:
        with self._snapshotting, speaking_for(self.folder), safe_to_log(self.folder):
            if (state := state_of(self.folder)) != self._state:
                try:
                    self._snapshot, self._state = take_snapshot(self.folder), state
                except StoreBusyError:
                    return self._snapshot, True
                except BaseException:
                    self._snapshot = self._state = None
                    raise
            return self._snapshot, False

    def _run_while_wanted(self) -> None:
        while self._is_wanted():
            try:
                outcome = run_job(monitor_job, self.folder, progress=self._note)
                faults = outcome.unsent + outcome.warnings
                self._renewed()
            except ItscError as error:
                faults = [error.message]
            except BaseException:
                self._idle.set()
                raise
            self._faults = state_of(self.folder), faults

    def _is_wanted(self) -> bool:
        with self._turn:
            wanted, self._again, self.progress = self._again, False, STARTING
            if not wanted:
                self._idle.set()
            return wanted

    def _note(self, doing: Message, done: int, total: int) -> None:
        self.progress = doing, done, total


class Desks:
    """A page's address names its programme, so an old tab cannot act on another one."""

    def __init__(self, folder: Path | None) -> None:
        self.by_key: dict[str, Desk] = {}
        self.home = self.latest = self.open(home_folder())
        if folder := folder or last_opened():
            self.open(folder)

    def open(self, folder: Path) -> Desk:
        desk = Desk(folder.resolve())
        self.latest = self.by_key.setdefault(desk.key, desk)
        return self.latest

    def finish(self) -> None:
        for desk in self.by_key.values():
            desk.finish()
