"""One tick of the patrol: look, decide who may drive, and report."""

import math
from collections import Counter
from pathlib import Path

from sweeper_common.arrays import Point
from sweeper_node import Sweeper
from sweeper_node.patrol.clock import PatrolClock
from sweeper_node.patrol.driving.actions import Dock, Navigator, Pose
from sweeper_node.patrol.driving.charging import Charging
from sweeper_node.patrol.driving.chores import Chores
from sweeper_node.patrol.driving.driver import Driver
from sweeper_node.patrol.driving.sweeping import Sweeping
from sweeper_node.patrol.memory import Memory
from sweeper_node.patrol.perception.building import Building
from sweeper_node.patrol.perception.locator import Fix, Locator
from sweeper_node.patrol.perception.senses import Senses
from sweeper_node.patrol.planner import Plan, Planner
from sweeper_node.patrol.settings import NodeSettings
from sweeper_node.patrol.shift_log import ShiftLog
from sweeper_node.patrol.status import Notice, Status, combined, error, ok, warn
from sweeper_node.patrol.store import Store

OBSERVATION_PERIOD = 1.0  # seconds


class Patrol:
    """A few times a second the node calls `set_time`, feeds `building`, `senses` and the battery, and calls `tick`.

    `directory` holds this robot's memory and logs; with None it keeps neither.
    """

    def __init__(self, settings: NodeSettings, navigator: Navigator, dock: Dock | None, directory: Path | None) -> None:
        self.settings, self.is_paused = settings, settings.start_paused
        self.status = warn("starting")
        self.counts: Counter[str] = Counter()
        self.building = Building.from_settings(settings)
        self.awaits_keepout = self.is_escaping = self._has_finished = False
        self.clock, self.notice = PatrolClock(), Notice()
        self._store = Store(directory) if directory else None
        self.planner = Planner(settings, self._store)
        self.locator = Locator(settings, self.counts)
        self.senses = Senses(settings, self.counts)
        self._driver = Driver(navigator, settings, self.counts)
        self.chores = Chores(self._driver)
        self.charging = Charging(settings, self._driver, dock, self.counts)
        self.sweeping = Sweeping(settings, self.planner, self._driver, self.chores)
        self.memory = Memory(settings.save_period, self.clock, self.senses, self.charging)
        self._log = ShiftLog()
        self._sweeper: Sweeper | None = None
        self._observed_at = -OBSERVATION_PERIOD
        self._way_back = 0.0

    def configure(self, settings: NodeSettings) -> None:
        """Take up changed live settings."""
        parts = self, self.planner, self.locator, self.senses, self._driver, self.sweeping, self.charging
        for part in (*parts, self.charging.battery):
            part.settings = settings
        self.building = self.building.with_area(settings.patrol_area)

    @property
    def is_busy(self) -> bool:
        """Is a worker thread running?"""
        return self.planner.is_busy or self.memory.is_saving

    def pause(self) -> bool:
        self.is_paused = True
        self._stand(ok("paused"))
        return True

    def resume(self) -> bool:
        self.is_paused = self._has_finished
        self.charging.unplugged()
        return not self.is_paused

    def finish(self) -> None:
        """Stop for good."""
        self._has_finished = True
        self.pause()
        self.memory.hurry()

    def save(self) -> bool:
        """After `finish`, call until it returns True."""
        self.planner.collect()
        self.memory.update(self.planner.plan if self._sweeper else None)
        return self._sweeper is None or self.memory.is_up_to_date

    def drop(self, counter: str, reason: str, count: int = 1) -> None:
        """Count bad input, and name it in the diagnostics."""
        self.counts[counter] += count
        self.notice.post(self.clock.now, reason)

    def set_time(self, ros_time: float) -> None:
        if leap := self.clock.advance(ros_time):
            self.notice.post(self.clock.now, leap)

    def tick(self, fix: Fix | None) -> list[Point]:
        """Returns the new events."""
        self._orient(fix)
        pose, events = self.locator.pose, []
        has_looked = False
        if pose and (self.sweeping.has_just_come_near(pose) or self._is_time_to_look()):
            events, has_looked = self._look(pose), True
        self._report(self._act(pose, has_looked))
        self.memory.update(self.planner.plan)
        return events

    def _orient(self, fix: Fix | None) -> None:
        self.locator.update(self.clock.ros_time, fix)
        if self.locator.has_jumped:
            self.notice.post(self.clock.now, "the pose jumped")
            self._driver.halt()  # so that the trip is timed afresh
        self.senses.grid = self.building.live.grid if self.building.live else None
        self.planner.refresh(self.clock.now, self.building)
        if (plan := self.planner.plan) and plan.sweeper is not self._sweeper:
            self._begin_shift(plan)

    def _begin_shift(self, plan: Plan) -> None:
        self._sweeper, self.sweeping.goal = plan.sweeper, None
        self.chores.clear()
        self.memory.resume(plan.recalled)
        if plan.folder:
            self._log.open(plan.folder)
        self._log.write(self.clock.ros_time, "start", policy=self.settings.policy)
        if self._store and self._store.set_aside:
            self.notice.post(self.clock.now, f"damaged state was set aside as {self._store.set_aside[-1]}")

    def _is_time_to_look(self) -> bool:
        return self.clock.now - self._observed_at > OBSERVATION_PERIOD - 0.5 / self.settings.update_rate

    def _look(self, pose: Pose) -> list[Point]:
        now, (events, weights, people) = self.clock.now, self.senses.collect()
        seconds, self._observed_at = min(now - self._observed_at, OBSERVATION_PERIOD), now
        # The silence of a detector that is down must not be learned as an empty floor.
        seen = None if self.senses.is_blind(now) and not events else events
        look = pose.x, pose.y, seen, people, pose.heading, weights, self.clock.time_of_day
        self.planner.tell(lambda sweeper: sweeper.observe(self.memory.epoch + now, *look))
        self.planner.tell(lambda sweeper: self.sweeping.add_chores(sweeper, events))
        if plan := self.planner.plan:
            if seen is not None:
                self.senses.watch(plan.sweeper.floor, pose, seconds)
            self._mind_doors(plan, pose)
            if self.settings.dock != "none" and self.charging.home:
                self._way_back = plan.sweeper.travel_time(self.charging.home.point)
        self.counts["events"] += len(events)
        self._log.write(self.clock.ros_time, "pose", **pose._asdict())
        for x, y in events:
            self._log.write(self.clock.ros_time, "event", x=x, y=y)
        return events

    def _mind_doors(self, plan: Plan, pose: Pose) -> None:
        self.senses.doors.add(self.clock.now, plan.shut)
        if (front := self.senses.doors.review(self.clock.now, plan.sweeper)) and self.chores.is_idle:
            heading = math.atan2(front[1] - pose.y, front[0] - pose.x)
            self.chores.add(None, Pose(*front, heading), plan.sweeper.travel_time(front))
            self.counts["door_checks"] += 1

    def _act(self, pose: Pose | None, has_looked: bool) -> Status:
        """In order of precedence: the operator, the dock, what the robot must know, the battery, tasks, the sweep."""
        now, is_working_time = self.clock.now, self.settings.is_working_time(self.clock.time_of_day)
        self.charging.update(now, pose, self.locator.age, self._way_back, is_working_time)
        if self.is_paused:
            return self._stand(ok("paused"))
        if self.is_escaping:
            return self._stand(ok("yielding to the escape node"))
        if self.charging.is_at_dock and not self.settings.suggest_only:
            return self.charging.step(self._way_back) or self.status
        if missing := self._missing():
            return self._stand(missing)
        assert pose is not None
        if has_looked and (plan := self.planner.plan):
            self.sweeping.choose(plan.sweeper, pose)
        if self.settings.suggest_only:
            return self._stand(ok("suggesting goals only"))

        obstruction = self.building.obstruction(pose.point)
        self._driver.watch(now, pose.point, self.building)
        status = (
            self.charging.step(self._way_back)
            or self.chores.step(now, self.settings.task_timeout)
            or self.sweeping.step()
        )
        return combined(warn(f"the robot is {obstruction}") if obstruction else None, status)

    def _missing(self) -> Status | None:
        if self.awaits_keepout:
            return warn("waiting for the mask on keepout_filter_mask")
        if obstacle := self.planner.obstacle(self.building):
            self.sweeping.goal = None
            self.chores.clear()
        return obstacle or self.locator.trouble

    def _stand(self, reason: Status) -> Status:
        self._driver.halt()
        self.charging.interrupt()
        return reason

    def _report(self, activity: Status) -> None:
        now = self.clock.now
        blindness = error("the detector has gone silent") if self.senses.is_blind(now) else None
        status = combined(activity, blindness, self.charging.trouble(), self.memory.trouble, self.notice.read(now))
        if status != self.status:
            self._log.write(self.clock.ros_time, "status", level=status.level.name, message=status.message)
        if goal := self.sweeping.failed_goal:
            self._log.write(self.clock.ros_time, "failed_goal", x=goal.x, y=goal.y)
        self.status, self.sweeping.failed_goal = status, None
