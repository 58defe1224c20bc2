"""A car with an automatic brake, whose radar sometimes falls silent."""

import random
from dataclasses import dataclass

TICK = 0.1  # seconds
GRIP = {"dry": 7.0, "wet": 5.0}  # deceleration, in m/s^2
LOSE_FRAME = {"dry": 0.02, "wet": 0.15}
STAY_SILENT = {"dry": 0.5, "wet": 0.8}
WATCHDOG_TICKS = 3


@dataclass
class Car:
    speed: float
    road: str
    watchdog: bool
    gap: float = 80.0
    ticks: int = 0
    silence: int = 0
    braking: bool = False

    def in_danger(self) -> bool:
        """The controller allows for a wet road, 0.1 s of delay and 9 m to spare."""
        return self.gap < self.speed**2 / (2 * GRIP["wet"]) + 0.1 * self.speed + 9

    def margin(self) -> float:
        """The gap that would be left if it braked now."""
        return max(self.gap - self.speed**2 / (2 * GRIP[self.road]), 0)

    def has_crashed(self) -> bool:
        return self.gap <= 0

    def is_over(self) -> bool:
        return self.has_crashed() or self.speed == 0

    def step(self, source: random.Random) -> float:
        """Advances one tick, and returns the probability of what the radar did."""
        chance = 0 if self.braking else (STAY_SILENT if self.silence else LOSE_FRAME)[self.road]
        lost = source.random() < chance
        self.silence = self.silence + 1 if lost else 0
        if (self.in_danger() and not lost) or (self.watchdog and self.silence >= WATCHDOG_TICKS):
            self.braking = True
        self.ticks += 1
        before = self.speed
        if self.braking:
            self.speed = max(self.speed - GRIP[self.road] * TICK, 0)
        self.gap -= (before + self.speed) / 2 * TICK
        return chance if lost else 1 - chance

    def state(self) -> dict[str, float]:
        return {
            "time": round(self.ticks * TICK, 1),
            "gap": round(self.gap, 2),
            "speed": round(self.speed, 2),
            "silence": self.silence,
            "danger": self.in_danger(),
            "braking": self.braking,
        }
