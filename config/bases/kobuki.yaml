description: Kobuki (TurtleBot 2), with a lidar or a depth camera's scan
robot_radius: 0.18
max_speed: 0.4  # the base can do 0.7
max_turn_rate: 1.9  # the gyro degrades above this
bumper: kobuki
topics:
  cmd_vel: commands/velocity
  battery_state: sensors/battery_state
sweeper:
  dock: kobuki
  battery_scale: 100  # a percentage, estimated from the voltage
  battery_runtime: 7200
