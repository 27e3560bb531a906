"""Every setting of a training run of `dps_max`."""

from pydantic import Field

from sweeper_node.training.run import RunSettings


class DpsMaxSettings(RunSettings):
    shifts: int = Field(60, ge=1, le=100_000, description="Simulated shifts to learn from.")
    checkpoints: int = Field(2, ge=1, le=1000, description="How often the run is saved, scored and exported.")
    test_shifts: int = Field(2, ge=1, le=1000, description="Fixed shifts, never learned from, that score a checkpoint.")
    person: bool = Field(True, description="People are in the state, if the scenario has any.")
    side: int = Field(24, ge=4, le=128, description="The most cells along a side. A larger map's cells are merged.")
    fade: float = Field(1.5, gt=0, le=1000, description="The trace falls to 1/e in this many longest trips.")
    width: int = Field(
        16, ge=1, le=256, description="Channels of the convolutions. The code has four times as many units."
    )
    epsilon: float = Field(0.3, ge=0, le=1, description="The chance of a random goal, which falls to zero.")
    random_share: float = Field(0.1, ge=0, le=1, description="In the first shifts every goal is random.")
    recent: int = Field(
        1000,
        ge=0,
        description="Replay works out each reward anew, from the totals of this many latest decisions. "
        "0 stores it as it was earned, from the totals of the whole run, as the slides do.",
    )
    replay: int = Field(20_000, ge=1000, le=10_000_000, description="Decisions kept for replay.")
    batch: int = Field(32, ge=16, le=65_536, description="Transitions in one gradient step.")
    updates: int = Field(60, ge=1, le=100_000, description="Gradient steps after each shift.")
    learning_rate: float = Field(3e-3, gt=0, le=1, description="Adam's first rate. It falls to zero along a cosine.")
    target_every: int = Field(30, ge=1, description="Gradient steps between renewals of the target network.")
    rho_step: float = Field(0.05, gt=0, le=1, description="The slides' alpha.")
    gate: float = Field(6.0, gt=0, description="The slides' delta, in units of about one detection's reward.")
