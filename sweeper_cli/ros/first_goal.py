"""Runs the real sweeper_node until its first goal, where no robot can hear it."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile

import rclpy
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from rclpy.executors import SingleThreadedExecutor

from sweeper_common.arrays import Point
from sweeper_common.errors import InputError
from sweeper_common.ros import qos
from sweeper_common.ros.messages import to_pose

STOP_SECONDS = 10


def run_until_first_goal(parameters: Path, start: Point, environment: Mapping[str, str], seconds: float) -> None:
    """The node has a namespace of its own, only suggests goals, and saves nothing."""
    namespace, context, goals = f"/speed_benchmark_{os.getpid()}", rclpy.Context(), list[PoseStamped]()
    line = [sys.executable, "-m", "sweeper_node.ros.node", "--ros-args", "--params-file", str(parameters)]
    line += ["-r", f"__ns:={namespace}", "-r", "/diagnostics:=diagnostics"]
    line += ["-p", "suggest_only:=true", "-p", "remember:=false"]
    rclpy.init(args=[], context=context)
    listener, executor = (
        rclpy.create_node("listener", namespace=namespace, context=context),
        SingleThreadedExecutor(context=context),
    )
    executor.add_node(listener)
    listener.create_subscription(PoseStamped, "sweeper_node/goal", goals.append, qos.latched())
    pose = PoseWithCovarianceStamped()
    pose.pose.pose = to_pose(*start)
    listener.create_publisher(PoseWithCovarianceStamped, "amcl_pose", qos.latched()).publish(pose)

    with TemporaryFile("w+") as log:
        node, deadline = subprocess.Popen(line, env=environment, stdout=log, stderr=log), time.monotonic() + seconds
        try:
            while not goals and node.poll() is None and time.monotonic() < deadline:
                executor.spin_once(timeout_sec=0.1)
        finally:
            node.kill()  # stopping is not part of what is timed
            node.wait(STOP_SECONDS)
            listener.destroy_node()
            rclpy.try_shutdown(context=context)
        if not goals:
            log.seek(0)
            raise InputError(f"sweeper_node gave no goal; it said: {log.read()[-500:].strip()}")
