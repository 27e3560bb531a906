"""Every setting of a training run of `deep_r`."""

from pydantic import Field

from sweeper_node.training.run import RunSettings


class TrainingSettings(RunSettings):
    guided_share: float = Field(0.5, ge=0, le=1, description="The first shifts are driven by `planner`, off-policy.")
    epsilon: float = Field(0.35, ge=0.01, le=0.9, description="The chance of trying a goal that is not the best.")
    replay: int = Field(300_000, ge=1000, le=10_000_000, description="Decisions kept for replay.")
    steps: int = Field(12, ge=1, le=100, description="Decisions that a transition spans. The slides have 1.")
    batch: int = Field(512, ge=16, le=65_536, description="Transitions in one gradient step.")
    reuse: float = Field(20, gt=0, le=10_000, description="How often a transition is replayed, on average.")
    learning_rate: float = Field(3e-3, gt=0, le=1, description="Adam's first rate. It falls to zero along a cosine.")
    weight_decay: float = Field(0.05, ge=0, le=10, description="AdamW's.")
    rho_step: float = Field(1e-5, gt=0, le=1, description="The slides' alpha. rho starts at a shift's measured rate.")
    target_refreshes: int = Field(8, ge=1, le=100_000, description="How often in a run the target network is renewed.")
    width: int = Field(64, ge=2, le=512, description="Units in a hidden layer of the value stream.")
