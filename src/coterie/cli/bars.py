"""Progress bars that appear only once a step has proved long."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Timer

from rich.console import Console, RenderableType
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    Task,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)
from rich.text import Text

from coterie.cli.terminal import printable
from coterie.core import progress

DELAY = 1.0  # the seconds that a step runs before its bar appears


class _CursorKeepingConsole(Console):
    def show_cursor(self, show: bool = True) -> bool:
        """Never hide the cursor: after Ctrl-C there is no chance to bring it back."""
        return False


class _TimeLeftColumn(ProgressColumn):
    """From the pace since the start. Rich's own forgets a step that advances once in minutes."""

    def render(self, task: Task) -> Text:
        if not (task.completed and task.remaining and task.elapsed):
            return Text()
        seconds = round(task.elapsed * task.remaining / task.completed)
        return Text(f"about {timedelta(seconds=seconds)} left", "progress.remaining")


class Bars(Progress):
    def __init__(self) -> None:
        super().__init__(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            _TimeLeftColumn(),
            console=_CursorKeepingConsole(stderr=True),
            transient=True,
            redirect_stdout=False,
        )

    @contextmanager
    def watching(self) -> Iterator[None]:
        timer = Timer(DELAY, self.start)
        timer.start()
        try:
            with progress.watched_by(self._step):
                yield
        finally:
            timer.cancel()
            timer.join()
            if self.live.is_started:
                self.stop()

    def get_renderables(self) -> Iterable[RenderableType]:
        yield self.make_tasks_table(task for task in self.tasks if (task.elapsed or 0) >= DELAY)

    @contextmanager
    def _step(self, description: str, total: float | None) -> Iterator[progress.Advance]:
        task = self.add_task(printable(description), total=total)
        try:
            yield lambda amount: self.advance(task, amount)
        finally:
            self.remove_task(task)
