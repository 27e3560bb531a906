"""Real Gazebo, headless, with the shipped worlds and robots, behind the stand-in bridge."""

import json
import re
import sys
from pathlib import Path

from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry

from sweeper_common.assets import asset
from sweeper_common.ros.messages import from_pose, seconds
from sweeper_sim.gazebo.scene import populate, read_world
from sweeper_sim.gazebo.sdf import to_text


class Simulation:
    """Starts at once. `tracks[robot]` grows with its true poses while the probe spins."""

    def __init__(self, probe, robots, world="apartment", real_time_factor=2.0):
        self.probe = probe
        self.environment = {"GZ_PARTITION": probe.folder.name, "GZ_IP": "127.0.0.1"}
        source = world if isinstance(world, Path) else asset(f"worlds/{world}.sdf")
        file = probe.folder / "world.sdf"
        file.write_text(to_text(populate(read_world(source), "gz", robots, real_time_factor=real_time_factor)))
        self.tracks = {name: probe.record(Odometry, f"/{name}/true_pose", 1000) for name in robots}
        probe.start("gz", "sim", "-s", "-r", "--headless-rendering", file, env=self.environment)
        probe.start(sys.executable, Path(__file__).with_name("bridge.py"), env=self.environment)
        probe.spin_until(lambda: all(self.tracks.values()), "Gazebo to start")

    def pose(self, robot):
        return from_pose(self.tracks[robot][-1].pose.pose)

    def lowest(self, robot):
        return min(message.pose.pose.position.z for message in self.tracks[robot])

    def litter(self):
        """Where Gazebo itself says that litter lies on the floor, to the centimetre."""
        command = "gz", "topic", "--echo", "--num", "1", "--json-output", "--topic", "/world/home/pose/info"
        query = self.probe.start(*command, env=self.environment)
        query.wait()
        poses = json.loads(re.search(r"^{.*}$", query.output, re.MULTILINE)[0])["pose"]
        places = (pose["position"] for pose in poses if pose["name"].startswith("litter"))
        return {(round(place["x"], 2), round(place["y"], 2)) for place in places if not place.get("z")}

    @property
    def time(self):
        return max(seconds(track[-1].header.stamp) for track in self.tracks.values())

    def run_for(self, duration):
        end = self.time + duration
        self.probe.spin_until(lambda: self.time >= end, f"{duration} simulated seconds")

    def drive(self, robot, speed, turn_rate, until, what):
        """Hold a command until a condition is met. Gazebo keeps the last one afterwards."""
        command = Twist(linear=Vector3(x=speed), angular=Vector3(z=turn_rate))
        self.probe.publish(f"/{robot}/cmd_vel", command)
        timer = self.probe.create_timer(0.1, lambda: self.probe.publish(f"/{robot}/cmd_vel", command))
        self.probe.spin_until(until, what)
        self.probe.destroy_timer(timer)
