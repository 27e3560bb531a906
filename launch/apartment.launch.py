"""Both robots in the Gazebo apartment: the sweeper on Nav2 and AMCL, and the roomba on its bumper."""

from launch import LaunchDescription
from sweeper_sim.ros.launching.arguments import describe, distribution
from sweeper_sim.ros.launching.simulation import simulation


def generate_launch_description() -> LaunchDescription:
    return describe(
        simulation,
        simulator="classic" if distribution() == "humble" else "gz",
        robots="auto",
        world="",
        map="",
        keepout="",
        goal="",
        scenario="litter",
        policy="",
        seed="0",
        params_file="",
        namespace="",
        use_sim_time="true",
        real_time_factor="1.0",
        headless="false",
        use_rviz="true",
    )
