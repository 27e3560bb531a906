"""The quality-of-service profiles that Nav2 and the bases expect."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy


def latched(depth: int = 1) -> QoSProfile:
    """Reliable and transient-local, as maps, costmaps and `tf_static` are published."""
    return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def best_effort(depth: int = 10) -> QoSProfile:
    """For subscriptions: the one profile that matches reliable and best-effort publishers alike."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)
