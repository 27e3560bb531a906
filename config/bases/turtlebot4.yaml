description: TurtleBot 4
robot_radius: 0.175
max_speed: 0.3
max_turn_rate: 1.9
stamped_since: jazzy
bumper: turtlebot4
sweeper:
  dock: create3
  battery_runtime: 7200
